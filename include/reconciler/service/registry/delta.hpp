#pragma once

#include "reconciler/merge/profile.hpp"
#include "reconciler/rdf/quad.hpp"

namespace reconciler::service {

/// The resources whose keys may be new after these insertions: the subjects of a key link, a key or
/// the profile's type, which can arrive in any order. Each once.
rdf::Terms triggered_by(const rdf::Quads& inserted, const merge::Profile& profile);

/// The same for the body of a delta in format v0.0.1 or v0.0.0-genesis.
/// Throws `BadInput` that names the place.
rdf::Terms triggered_by_delta(std::string_view json, const merge::Profile& profile);

}  // namespace reconciler::service
