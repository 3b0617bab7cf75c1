#pragma once

#include "reconciler/store/quad_store.hpp"

namespace reconciler::service {

struct GraphName {
  std::string organisation;  ///< Its part of the graph's IRI; empty if the graph is nobody's.
  std::string name;          ///< The graph's own label, or else its organisation's; or empty.
};

/// What the store calls each of these graphs, which are given once each.
std::vector<GraphName> name_graphs(store::QuadStore& store, const merge::Profile& profile,
                                   const rdf::Terms& graphs);

}  // namespace reconciler::service
