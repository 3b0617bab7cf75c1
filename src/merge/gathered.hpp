#pragma once

#include "reconciler/merge/plan.hpp"

namespace reconciler::merge {

/// `Plan::gathered`, for a plan that has its change. A field whose one value was chosen is left
/// out.
rdf::Quads find_gathered(const Snapshot& snapshot, const Plan& plan);

}  // namespace reconciler::merge
