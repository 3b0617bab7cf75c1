#pragma once

#include "reconciler/rdf/quad.hpp"

namespace reconciler::rdf {

/// The addition `to` takes its object from `from`, a quad that the store already holds.
struct Move {
  Quad from;
  Quad to;

  bool operator==(const Move&) const = default;
};

/// A difference between two states of a store, in the order in which it is written.
struct Change {
  Quads add;
  std::vector<Move> moves;  ///< The sources of those additions that have a fragile object.
  Quads remove;
  Quads remove_last;  ///< What lets a later sweep find a merge that was cut short.

  bool empty() const { return add.empty() && remove.empty() && remove_last.empty(); }
  Quads removals() const;
  bool operator==(const Change&) const = default;
};

/// Whether a store may print this literal differently from how it holds it, as Virtuoso rounds a
/// double to six digits. Such a value must not pass through a client.
bool is_fragile(const Term& term);

/// A move for each addition with a fragile object that one of `sources` also has.
std::vector<Move> trace_moves(const Quads& additions, const Quads& sources);

}  // namespace reconciler::rdf
