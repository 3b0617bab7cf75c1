#pragma once

#include "reconciler/match/settings.hpp"
#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

struct PersonSearch {
  std::string text;  ///< Words, a key in any spelling, or an IRI.
  size_t limit = 0;  ///< Of each list.
  std::vector<match::NameGroup> nicknames;
};

/// The living persons, merges and reviews that the text finds, as docs/search.md describes them.
Described search_registry(Registry& registry, const merge::Profile& profile,
                          const PersonSearch& search);

/// Why this text is no key that could be trusted; empty if it is one.
std::string objection_to_key(const merge::Profile& profile, std::string_view text);

}  // namespace reconciler::service
