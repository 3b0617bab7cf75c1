#pragma once

#include "client.hpp"

/// Stores cut results at some number of rows, and proxies hide the header that says so. So every
/// query here ends with a row of its own making, and a result counts as whole only with that row.
namespace reconciler::store {

/// Every solution of a group pattern, or nothing if they do not fit in one reply.
std::optional<Rows> select_at_once(SparqlClient& client, const Variables& variables,
                                   const std::string& pattern);

/// Every solution of a group pattern, in pages if need be.
Rows select_whole(SparqlClient& client, const Variables& variables, const std::string& pattern);

using PatternFor = std::function<std::string(std::span<const rdf::Term>)>;

/// The same for a pattern that lists terms, which are asked for in portions.
Rows select_whole(SparqlClient& client, const Variables& variables, const rdf::Terms& terms,
                  const PatternFor& pattern_for);

}  // namespace reconciler::store
