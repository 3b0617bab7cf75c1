#pragma once

#include <optional>
#include <span>

#include "reconciler/rdf/term.hpp"

namespace reconciler::store {

using Variables = std::vector<std::string>;

/// A query's solutions. An unbound variable is no term.
struct Rows {
  size_t width = 1;
  rdf::Terms cells;

  size_t size() const { return cells.size() / width; }
  std::span<const rdf::Term> operator[](size_t row) const { return {&cells[row * width], width}; }
};

/// Reads SPARQL results in JSON or XML, using up `body`. Gives nothing if they are malformed.
std::optional<Rows> parse_results(std::string& body, std::string_view content_type,
                                  const Variables& variables);

/// The resource that a store means by this text: an IRI, or one of Virtuoso's blank nodes.
rdf::Term resource_named(std::string_view text);

/// Virtuoso's labels for blank nodes start with this, and work as IRIs.
inline constexpr std::string_view kNodeIdScheme = "nodeID://";

}  // namespace reconciler::store
