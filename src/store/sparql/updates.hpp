#pragma once

#include "reconciler/rdf/change.hpp"

/// The text of update operations. Each is standard SPARQL that the stack's proxies accept too.
namespace reconciler::store {

struct Operation {
  std::string text;
  size_t quads = 1;
  bool for_one_graph = false;  ///< It fails if it is joined with the removals of other graphs.
};
using Operations = std::vector<Operation>;

/// Operations of at most `most_quads` each that spell the quads out.
Operations insert_data(const rdf::Quads& quads, size_t most_quads);
Operations delete_data(const rdf::Quads& quads, size_t most_quads);

// These find a fragile object by its text, and so write the store's own value.
Operation copy_inside(const rdf::Move& move);
Operation delete_inside(const rdf::Quad& quad);

/// Joins operations, in order, into as few requests as Virtuoso's limits and `most_quads` allow.
std::vector<std::string> pack(const Operations& operations, size_t most_quads);

inline constexpr size_t kMostQuadsPerRequest = 4500;

}  // namespace reconciler::store
