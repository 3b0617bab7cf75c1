#pragma once

#include <span>

#include "reconciler/rdf/change.hpp"

/// The text of update operations. Each is standard SPARQL that the stack's proxies accept too.
namespace reconciler::store {

struct Operation {
  std::string text;
  size_t size = 1;             ///< The weight of its quads.
  bool for_one_graph = false;  ///< It fails if it is joined with the removals of other graphs.
};
using Operations = std::vector<Operation>;

/// A quad's part in the size of a request: 1, or more if it has a long text.
size_t weight_of(const rdf::Quad& quad);
size_t weight_of(std::span<const rdf::Quad> quads);
inline size_t weight_of(const Operation& operation) { return operation.size; }

/// Virtuoso 7.2.5 leaves typed and tagged literals behind in a DELETE over several graphs, so they
/// go by graph. Real dates are the exception, unless such a literal is beside them.
enum class Dates { Together, ByGraph };

/// Operations that spell the quads out.
Operations insert_data(std::span<const rdf::Quad> quads);
Operations delete_data(std::span<const rdf::Quad> quads, Dates dates = Dates::ByGraph);

// These find a fragile object by its text, and so write the store's own value.
Operation copy_inside(const rdf::Move& move);
Operation delete_inside(const rdf::Quad& quad);

/// Sets of quads whose subjects link to one another, such as persons with their identifiers.
/// A set of more than `most` comes in pieces.
std::vector<rdf::Quads> linked_sets(const rdf::Quads& quads, size_t most);

/// Joins operations, in order, into as few requests as Virtuoso's limits allow.
Operations pack(std::span<const Operation> operations);

}  // namespace reconciler::store
