#pragma once

#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

/// The resources to look at after these insertions, each once: the subjects of a key link, a key or
/// a profile's type, which can arrive in any order, and any IRI that may be retired.
rdf::Terms triggered_by(const rdf::Quads& inserted, Registry& registry);

/// The same for the body of a delta in format v0.0.1 or v0.0.0-genesis. A statement that cannot be
/// read is passed over, unless all are. Throws `BadInput` that names the place.
/// The directories are told of its deletions too.
rdf::Terms triggered_by_delta(std::string_view json, Registry& registry);

}  // namespace reconciler::service
