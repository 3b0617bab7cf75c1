#include "reconciler/http/router.hpp"

#include <algorithm>
#include <set>

#include "reconciler/base/error.hpp"
#include "reconciler/base/percent.hpp"

namespace reconciler::http {
namespace {

std::vector<std::string> split_url_part(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const size_t end = std::min(text.find(separator), text.size());
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string strictly_decoded(const std::string& text) {
  std::string decoded = percent_decode(text);
  // A sound escape shrinks by two bytes; a broken one is let through.
  if (std::ssize(decoded) != std::ssize(text) - 2 * std::ranges::count(text, '%')) {
    throw Error(Fault::WrongCall, "The URL has a broken escape in '{}'; write % as %25", text);
  }
  return decoded;
}

bool is_placeholder(const std::string& segment) { return segment.starts_with('{'); }

bool fits_pattern(const std::vector<std::string>& segments, const Router::Entry& entry) {
  return std::ranges::equal(segments, entry.segments, [](const auto& given, const auto& wanted) {
    return is_placeholder(wanted) ? !given.empty() : given == wanted;
  });
}

bool is_more_specific(const Router::Entry& a, const Router::Entry& b) {
  return std::ranges::lexicographical_compare(a.segments, b.segments, {}, is_placeholder,
                                              is_placeholder);
}

}  // namespace

std::optional<Role> least_role(const Route& route) {
  switch (route.access) {
    case Access::Token:
    case Access::Open:
      return route.method == "GET" ? Role::Viewer : Role::Clerk;
    case Access::Viewer:
      return Role::Viewer;
    case Access::Clerk:
      return Role::Clerk;
    case Access::Link:
    case Access::Always:
      return std::nullopt;
    case Access::Admin:
      break;
  }
  return Role::Admin;
}

void Router::add(Route route, Handler handler) {
  const bool taken = std::ranges::any_of(entries_, [&](const Entry& entry) {
    return entry.route.method == route.method && entry.route.path == route.path;
  });
  if (taken) throw Error(Fault::Conflict, "{} {} is routed twice", route.method, route.path);
  auto segments = split_url_part(route.path, '/');
  entries_.push_back({std::move(route), std::move(handler), std::move(segments)});
}

Router::Match Router::find(std::string_view method, std::string_view path) const {
  auto segments = split_url_part(path, '/');
  for (auto& segment : segments) segment = strictly_decoded(segment);
  if (method == "HEAD") method = "GET";

  const Entry* best = nullptr;
  std::set<std::string_view> others;
  for (const auto& entry : entries_) {
    if (!fits_pattern(segments, entry)) continue;
    if (entry.route.method != method) {
      others.insert(entry.route.method);
    } else if (best == nullptr || is_more_specific(entry, *best)) {
      best = &entry;
    }
  }
  if (best == nullptr) return {.allowed = fmt::format("{}", fmt::join(others, ", "))};

  Match match{best};
  for (size_t i = 0; i < segments.size(); ++i) {
    const auto& name = best->segments[i];
    if (is_placeholder(name)) match.path[name.substr(1, name.size() - 2)] = segments[i];
  }
  return match;
}

std::map<std::string, std::string> parse_query(std::string_view query) {
  std::map<std::string, std::string> values;
  for (auto& pair : split_url_part(query, '&')) {
    if (pair.empty()) continue;
    std::ranges::replace(pair, '+', ' ');
    const size_t equals = pair.find('=');
    const auto name = strictly_decoded(pair.substr(0, equals));
    const auto value = equals == std::string::npos ? "" : strictly_decoded(pair.substr(equals + 1));
    if (!values.emplace(name, value).second) {
      throw Error(Fault::WrongCall, "Parameter '{}' is given more than once", name);
    }
  }
  return values;
}

void check_parameters(const Request& request, const Route& route) {
  for (const auto& [name, value] : request.query) {
    if (route.any_parameters || std::ranges::count(route.parameters, name) > 0) continue;
    const auto known = fmt::format("{}", fmt::join(route.parameters, ", "));
    throw Error(Fault::WrongCall, "Unknown parameter '{}'; this route takes {}", name,
                known.empty() ? "none" : known);
  }
}

}  // namespace reconciler::http
