#include "reconciler/store/quad_store.hpp"

namespace reconciler::store {

merge::Exclusions QuadSource::excluded_among(const merge::Profile& profile,
                                             const rdf::Terms& graphs) {
  merge::Exclusions excluded;
  rdf::Terms others;
  for (const rdf::Term& graph : graphs) {
    if (profile.excluded.match(graph)) {
      excluded.graphs.insert(graph);
    } else if (graph) {
      others.push_back(graph);
    }
  }
  if (others.empty()) return excluded;
  const TypedResources typed = typed_among(others, profile.excluded_types);
  excluded.graphs.insert(typed.resources.begin(), typed.resources.end());
  excluded.has_all_typed = typed.are_all;
  return excluded;
}

}  // namespace reconciler::store
