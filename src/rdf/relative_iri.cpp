#include "relative_iri.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::rdf {
namespace {

/// What follows the scheme. Each part keeps its delimiter, so an empty one is absent.
struct IriParts {
  std::string_view authority, path, query, fragment;

  explicit IriParts(std::string_view text) {
    const auto take_until = [&](std::string_view ends, size_t from = 0) {
      const std::string_view part = text.substr(0, text.find_first_of(ends, from));
      text.remove_prefix(part.size());
      return part;
    };
    if (text.starts_with("//")) authority = take_until("/?#", 2);
    path = take_until("?#");
    query = take_until("#");
    fragment = text;
  }
};

std::string without_dot_segments(std::string_view path) {
  std::string kept;
  while (!path.empty()) {
    const std::string_view segment = path.substr(0, path.find('/', 1));
    path.remove_prefix(segment.size());
    if (segment == "." || segment == "..") {
      path.remove_prefix(std::min<size_t>(1, path.size()));
    } else if (segment == "/." || segment == "/..") {
      if (segment == "/..") kept.erase(kept.find('/') == kept.npos ? 0 : kept.rfind('/'));
      if (path.empty()) kept += '/';
    } else {
      kept += segment;
    }
  }
  return kept;
}

}  // namespace

bool is_absolute_iri(std::string_view text) {
  const auto end = std::ranges::find_if_not(text, [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '+' || byte == '-' || byte == '.';
  });
  return end != text.end() && *end == ':' && std::isalpha(static_cast<uint8_t>(text[0])) != 0 &&
         std::ranges::none_of(text, is_forbidden_in_iri);
}

std::string resolve_relative(std::string_view base, std::string_view reference) {
  const std::string_view scheme = base.substr(0, base.find(':') + 1);
  const IriParts from(base.substr(scheme.size()));
  IriParts to(reference);
  std::string path;
  if (!to.authority.empty() || to.path.starts_with('/')) {
    path = without_dot_segments(to.path);
  } else if (to.path.empty()) {
    path = from.path;
    if (to.query.empty()) to.query = from.query;
  } else {
    const bool is_at_root = !from.authority.empty() && from.path.empty();
    path = is_at_root ? "/" : from.path.substr(0, from.path.rfind('/') + 1);
    path = without_dot_segments(path.append(to.path));
  }
  return fmt::format("{}{}{}{}{}", scheme, to.authority.empty() ? from.authority : to.authority,
                     path, to.query, to.fragment);
}

}  // namespace reconciler::rdf
