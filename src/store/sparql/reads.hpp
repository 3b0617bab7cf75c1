#pragma once

#include "client.hpp"

namespace reconciler::store {

/// The store's quads with the subject, predicate and graph of one of these, and perhaps others.
/// As in all reads, a fragile literal has the most exact text that the store will give.
rdf::QuadSet read_alike(SparqlClient& client, const rdf::Quads& quads);

}  // namespace reconciler::store
