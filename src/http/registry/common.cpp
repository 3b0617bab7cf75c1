#include "common.hpp"

#include <cctype>
#include <charconv>
#include <regex>

#include "reconciler/text/date.hpp"

namespace reconciler::http {
namespace {

std::string as_query_value(std::string_view text) {
  std::string encoded;
  for (const unsigned char byte : text) {
    encoded += std::isalnum(byte) != 0 ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace

int64_t id_in(const Request& request) {
  const std::string& text = request.path.at("id");
  int64_t id = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw Error(Fault::NotFound, "There is nothing with that id; ids are numbers");
  }
  return id;
}

bool is_dry_run(const Request& request) {
  if (request.body.find_first_not_of("{} \t\r\n") != std::string_view::npos) {
    throw Error(Fault::WrongCall,
                "This route takes no body; put options in the query, as in ?dry-run");
  }
  return request.flag("dry-run");
}

int64_t page_size(const Request& request) {
  return request.integer("limit", 1, 1000).value_or(100);
}

std::optional<state::Time> time_in(const Request& request, const std::string& name) {
  static const std::regex kIsoTime(
      R"(\d{4}-\d\d-\d\d([T ]([01]\d|2[0-4]):[0-5]\d(:[0-5]\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)?)?)");
  const auto text = request.text(name);
  if (!text) return std::nullopt;
  const auto micros = std::regex_match(*text, kIsoTime) ? text::parse_moment(*text) : std::nullopt;
  if (!micros) {
    throw Error(Fault::WrongCall,
                "{} must be like 2027-01-31 or 2027-01-31T08:30:00Z, with + as %2B", name);
  }
  return *micros / 1000;
}

Response job_accepted(service::Jobs& jobs, int64_t job) {
  return Response::json(service::describe(jobs.find(job)), 202)
      .with_header("Location", fmt::format("/jobs/{}", job));
}

std::string next_page(std::string_view path, const Request& request, const std::string& cursor,
                      int64_t last_id) {
  std::string link = fmt::format("{}?{}={}", request.link(path), cursor, last_id);
  for (const auto& [name, value] : request.query) {
    if (name != cursor) link += fmt::format("&{}={}", name, as_query_value(value));
  }
  return link;
}

}  // namespace reconciler::http
