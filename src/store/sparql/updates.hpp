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

/// Virtuoso 7.2.5 leaves typed and tagged literals behind in a DELETE over several graphs, so they
/// go by graph. Real dates are the exception, unless such a literal is beside them.
enum class Dates { Together, ByGraph };

/// Operations of at most `most_quads` each that spell the quads out.
Operations insert_data(const rdf::Quads& quads, size_t most_quads);
Operations delete_data(const rdf::Quads& quads, size_t most_quads, Dates dates = Dates::ByGraph);

// These find a fragile object by its text, and so write the store's own value.
Operation copy_inside(const rdf::Move& move);
Operation delete_inside(const rdf::Quad& quad);

/// Runs of at least `size`, but for the last. A cut is made only where no subject is mentioned on
/// both sides.
std::vector<rdf::Quads> cut_between_resources(const rdf::Quads& quads, size_t size);

/// Joins operations, in order, into as few requests as Virtuoso's limits and `most_quads` allow.
std::vector<std::string> pack(const Operations& operations, size_t most_quads);

inline constexpr size_t kMostQuadsPerRequest = 4500;

}  // namespace reconciler::store
