#pragma once

#include "reconciler/state/state.hpp"

/// Keeps each held review showing its group as it is.
namespace reconciler::service {

/// The reason of a review that is held again for no other.
inline const merge::Hold kWithdrawn = {"withdrawn", "The decision on them was withdrawn."};

/// Holds it, and notes the decisions that it is shown with. Returns its id.
int64_t ask(state::State& state, const merge::Profile& profile, state::Review review);

/// The review's members under the names that they have now. Retired IRIs with late links stay.
rdf::Terms living_members(state::Journal& journal, const state::Review& review);

/// The review as the snapshot shows these members; nothing if they are no question any more.
std::optional<state::Review> as_it_is(state::State& state, const merge::Snapshot& snapshot,
                                      state::Review review, const rdf::Terms& members);

/// Whether whoever saw `seen` has seen all of `now`.
bool is_as_seen(const state::Review& seen, const std::optional<state::Review>& now);

/// Supersedes a held review by `now`, if there is one.
void renew(state::State& state, int64_t id, const std::optional<state::Review>& now);

/// Renews the suggestions for the members of a plan that has taken effect. Unlike groups that
/// share a key, nothing else would until the next search.
void renew_suggestions(state::State& state, const merge::Profile& profile, const merge::Plan& plan,
                       const std::vector<state::ReviewOverlap>& naming_its_members);

}  // namespace reconciler::service
