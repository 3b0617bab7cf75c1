#pragma once

#include "reconciler/merge/plan.hpp"

namespace reconciler::merge {

/// The resources that a snapshot must know to undo this merge.
rdf::Terms resources_of(const Plan& merge);

/// The further resources that it must know: those of which an addition is gone.
rdf::Terms edited_subjects(const Snapshot& snapshot, const Plan& merge);

/// The quads that the merge wrote, and that have been edited or deleted since, and later tombstones
/// on what it retired. A newer time of modification is no conflict.
rdf::Quads find_conflicts(const Snapshot& snapshot, const Plan& merge);

/// Whether this is a person with no `owl:sameAs` to another, whatever the journal says.
bool was_never_retired(const Snapshot& snapshot, const rdf::Term& person);

/// Whether the `later` merge would be harmed by undoing this one, or has taken away what an undo
/// needs: it retired something that this one mentions, joined its master, or counted on its quads.
bool builds_on(const Plan& later, const Plan& merge);

/// The resources through which a later merge can build on this one.
rdf::Terms footprint_of(const Plan& merge);

/// Takes back as much of the merge as leaves later edits standing. A copied node stays where
/// someone new links to it.
Plan plan_undo(const Snapshot& snapshot, const Plan& merge);

}  // namespace reconciler::merge
