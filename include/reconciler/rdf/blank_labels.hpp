#pragma once

#include "reconciler/rdf/quad.hpp"

namespace reconciler::rdf {

/// Labels blank nodes by what is said about them and about the blank nodes that they are linked
/// to, so that they keep their labels when other parts of a document change. Different nodes stay
/// different, also from those of another `scope`. Every quad must have a blank node.
void label_by_content(Quads& quads, std::string_view scope);

inline bool has_blank_node(const Quad& quad) {
  return quad.subject.is_blank() || quad.object.is_blank() || quad.graph.is_blank();
}

}  // namespace reconciler::rdf
