#pragma once

#include "reconciler/merge/snapshot.hpp"

namespace reconciler::merge {

/// A snapshot that knows all of these quads, and also that nothing else mentions `others`.
inline Snapshot snapshot_of(const Profile& profile, const rdf::Quads& quads,
                            rdf::Terms others = {}) {
  for (const rdf::Quad& quad : quads) others.insert(others.end(), {quad.subject, quad.object});
  std::erase_if(others, [](const rdf::Term& term) { return term.is_literal(); });
  sort_unique(others);
  Snapshot snapshot(profile);
  snapshot.learn(others, quads, [&](rdf::Terms graphs) {
    std::erase_if(graphs, [&](const rdf::Term& graph) { return !profile.excluded.match(graph); });
    return Exclusions{{graphs.begin(), graphs.end()}};
  });
  return snapshot;
}

}  // namespace reconciler::merge
