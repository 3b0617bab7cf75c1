#include "reconciler/http/request.hpp"

#include <charconv>
#include <nlohmann/json.hpp>

#include "ascii.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/http/response.hpp"

namespace reconciler::http {
namespace {

constexpr int kMaxJsonDepth = 64;

// nlohmann's own hook for this takes quadratic time on a list of objects.
void check_json_depth(std::string_view json) {
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '\0') throw Error(Fault::BadInput, "The body is not JSON: byte {} is zero", at + 1);
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++at;
    } else if (c == ']' || c == '}') {
      --depth;
    } else if ((c == '[' || c == '{') && ++depth > kMaxJsonDepth) {
      throw Error(Fault::BadInput, "The body's JSON is nested more than {} deep at byte {}",
                  kMaxJsonDepth, at + 1);
    }
  }
}

}  // namespace

void Request::require(Role role, std::string_view what) const {
  if (!authorised) {
    throw Refusal(401,
                  fmt::format("{} needs the header 'Authorization: Bearer TOKEN', with a token "
                              "such as 'reconciler token' prints.",
                              what));
  }
  if (caller.role >= role) return;
  throw Refusal(403, fmt::format("{} needs the role {}, and yours is {}.", what, kRoles(role),
                                 kRoles(caller.role)));
}

std::string Request::link(std::string_view route_path) const {
  return path_prefix + std::string(route_path);
}

std::string Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

std::string Request::media_type() const {
  const auto type = header("content-type");
  return ascii_lower(type.substr(0, type.find_first_of("; \t")));
}

std::optional<std::string> Request::text(const std::string& name) const {
  const auto found = query.find(name);
  if (found == query.end()) return std::nullopt;
  return found->second;
}

bool Request::flag(const std::string& name) const {
  const auto value = text(name).value_or("false");
  if (value.empty() || value == "true" || value == "1") return true;
  if (value == "false" || value == "0") return false;
  throw Error(Fault::WrongCall, "Parameter '{}' must be true, 1, false or 0, not '{}'", name,
              value);
}

std::optional<int64_t> Request::integer(const std::string& name, int64_t least,
                                        int64_t most) const {
  const auto value = text(name);
  if (!value) return std::nullopt;
  int64_t number = 0;
  const char* end = value->data() + value->size();
  const auto [stop, error] = std::from_chars(value->data(), end, number);
  if (error != std::errc() || stop != end || number < least || number > most) {
    throw Error(Fault::WrongCall, "Parameter '{}' must be a whole number from {} to {}, not '{}'",
                name, least, most, *value);
  }
  return number;
}

nlohmann::json Request::json() const {
  if (body.empty()) throw Error(Fault::BadInput, "The body is empty; it must be JSON");
  check_json_depth(body);
  try {
    return nlohmann::json::parse(body);
  } catch (const nlohmann::json::exception& error) {
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find("] ") + 2);  // "[json.exception.parse_error.101] "
    throw Error(Fault::BadInput, "The body is not JSON: {}", reason.substr(0, 300));
  }
}

}  // namespace reconciler::http
