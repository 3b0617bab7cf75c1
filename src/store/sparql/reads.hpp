#pragma once

#include "client.hpp"

namespace reconciler::store {

enum class Position { Subject, SubjectOrObject };

/// The quads that have one of `resources` in that position. A fragile literal has the most exact
/// text that the store will give.
rdf::QuadSet read_quads(SparqlClient& client, const rdf::Terms& resources, Position position);

/// Everything about the subjects of these quads.
rdf::QuadSet read_subjects_of(SparqlClient& client, const rdf::Quads& quads);

}  // namespace reconciler::store
