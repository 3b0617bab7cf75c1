#pragma once

#include "reconciler/merge/plan.hpp"

namespace reconciler::merge {

/// The resources that a snapshot must know to undo this merge.
rdf::Terms resources_of(const Plan& merge);

/// The quads that the merge wrote or relied on, and that have been edited or deleted since.
rdf::Quads find_conflicts(const Snapshot& snapshot, const Plan& merge);

/// Whether the `later` merge would be harmed by undoing this one, or has taken away what an undo
/// needs: it retired something that this one mentions, joined its master, or counted on its quads.
bool builds_on(const Plan& later, const Plan& merge);

/// The resources through which a later merge can build on this one.
rdf::Terms footprint_of(const Plan& merge);

/// The change that takes the merge back. A copied node stays where someone new links to it.
rdf::Change plan_undo(const Snapshot& snapshot, const Plan& merge);

}  // namespace reconciler::merge
