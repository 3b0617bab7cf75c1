#pragma once

#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

struct Resolution {
  rdf::Term living;
  std::vector<int64_t> merges;  ///< Those that lead there; none if the IRI is not retired.
  bool is_node = false;
};
Resolution resolve(state::Journal& journal, const rdf::Term& iri);

/// Throws `NotFound` unless this entry changed the store.
state::Entry find_merge(state::Journal& journal, int64_t id);

/// Erases all that the service remembers of the person with this key or IRI, under every IRI that
/// they had. Returns the number of journal entries and reviews.
int64_t erase_history(Registry& registry, const std::string& key_text, const rdf::Term& iri);

/// Applies the retention setting.
void expire_history(Registry& registry);

}  // namespace reconciler::service
