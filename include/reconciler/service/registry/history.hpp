#pragma once

#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

struct Resolution {
  rdf::Term living;
  std::vector<int64_t> merges;  ///< Those that lead there; none if the IRI is not retired.
  bool is_node = false;
  std::string profile;  ///< Of the last of them.
};
Resolution resolve(state::Journal& journal, const rdf::Term& iri);
inline Resolution resolve(Registry& registry, const rdf::Term& iri) {
  return resolve(registry.state.journal, iri);
}

/// Throws `NotFound` unless this entry changed the store.
state::Entry find_merge(Registry& registry, int64_t id);
state::Entries find_merges(Registry& registry, const state::Search& search);

/// The numbers of merges and of new reviews, by the day's start in UTC.
using Activity =
    std::pair<std::map<state::Time, state::Journal::DayCounts>, std::map<state::Time, int64_t>>;
Activity activity_since(Registry& registry, const merge::Profile& profile, state::Time first);

/// The merges and reviews of the person with this key or IRI, under every IRI that they had.
state::Concern concern_of(Registry& registry, const merge::Profile& profile,
                          const std::string& key_text, const rdf::Term& iri);

/// Erases all that the service remembers of the person with this key or IRI, under every IRI that
/// they had. Returns the number of journal entries and reviews.
int64_t erase_history(Registry& registry, const merge::Profile& profile,
                      const std::string& key_text, const rdf::Term& iri);

/// Applies the retention setting.
void expire_history(Registry& registry);

}  // namespace reconciler::service
