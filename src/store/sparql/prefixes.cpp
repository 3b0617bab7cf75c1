#include "prefixes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "reconciler/rdf/term.hpp"

namespace reconciler::store {
namespace {

constexpr size_t kMostPrefixes = 26;  // A letter each.
constexpr size_t kUsesToEarnPrefix = 16;
constexpr size_t kMostCandidates = 1000;

/// The length of the quoted string that `text` starts with.
size_t string_length(std::string_view text) {
  size_t end = 1;
  while (text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// The IRI that `text` starts with, without its brackets. Empty if the `<` is an operator.
std::string_view iri_at(std::string_view text) {
  const auto* end = std::find_if(text.begin() + 1, text.end(), rdf::is_forbidden_in_iri);
  return end != text.end() && *end == '>' ? std::string_view(text.begin() + 1, end) : "";
}

/// The names that need no escape in any store.
bool is_plain_name(std::string_view name) {
  const auto is_plain = [](unsigned char byte) {
    return (byte < 0x80 && std::isalnum(byte) != 0) || byte == '-' || byte == '_';
  };
  return !name.empty() && name.front() != '-' && std::all_of(name.begin(), name.end(), is_plain);
}

}  // namespace

std::string Prefixes::shorten(std::string_view request) {
  const std::lock_guard lock(mutex_);
  std::string text;
  for (std::string_view rest = request; !rest.empty();) {
    size_t length = std::min(rest.find_first_of("<\""), rest.size());
    if (length == 0 && rest.front() == '"') length = string_length(rest);
    if (length == 0) {
      const std::string_view iri = iri_at(rest);
      const size_t cut = iri.find_last_of("/#") + 1;
      length = iri.empty() ? 1 : iri.size() + 2;
      // Each organisation's graphs have a namespace of their own.
      const bool suits =
          iri.starts_with("http") && is_plain_name(iri.substr(cut)) && !text.ends_with("GRAPH ");
      if (const auto prefix = suits ? prefix_for(iri.substr(0, cut)) : ""; !prefix.empty()) {
        text.append(prefix).append(iri.substr(cut));
        rest.remove_prefix(length);
        continue;
      }
    }
    text += rest.substr(0, length);
    rest.remove_prefix(length);
  }
  return declarations_.size() + text.size() < request.size() ? declarations_ + text
                                                             : std::string(request);
}

std::string_view Prefixes::prefix_for(std::string_view space) {
  auto known = namespaces_.find(space);
  if (known == namespaces_.end()) {
    if (namespaces_.size() == kMostCandidates)
      std::erase_if(namespaces_, [](const auto& other) { return other.second.prefix.empty(); });
    known = namespaces_.emplace(space, Namespace()).first;
  }
  auto& [uses, prefix] = known->second;
  if (++uses == kUsesToEarnPrefix && declared_ < kMostPrefixes) {
    prefix = {static_cast<char>('a' + declared_++), ':'};
    declarations_ += fmt::format("PREFIX {} <{}>\n", prefix, space);
  }
  return prefix;
}

}  // namespace reconciler::store
