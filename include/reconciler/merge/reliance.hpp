#pragma once

#include "reconciler/merge/plan.hpp"

/// What a plan takes for granted, which another writer may delete while it is being carried out.
namespace reconciler::merge {

/// The stored quads that the plan copies, removes, or counts on to stay. It is only right for as
/// long as all of them are there. The snapshot is the one that it was made from.
rdf::Quads relied_on(const Snapshot& snapshot, const Plan& plan);

/// The quads that make the master a person in each graph where a retired one was. Without them,
/// that graph has lost somebody.
rdf::Quads standing_in_for_retired(const Plan& plan, const Profile& profile);

}  // namespace reconciler::merge
