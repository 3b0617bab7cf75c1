#pragma once

#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

/// Throws `NotFound`, or `Conflict` for one that has been superseded.
state::Review find_review(Registry& registry, int64_t id);

/// As `find_review`, and `Conflict` for one that has been decided.
state::Review find_held_review(Registry& registry, int64_t id);

nlohmann::ordered_json describe_review(Registry& registry, const state::Review& review);

/// Merges a held group, and describes the merge. `request` may have `members`, `master` and
/// `values`, as docs/audit.md says. Throws `Conflict` if the store no longer shows what the review
/// does. A review of another `state::ReviewKind` takes no choices, and is described itself.
nlohmann::ordered_json accept_review(Registry& registry, int64_t id, const nlohmann::json& request,
                                     bool dry_run);

void reject_review(Registry& registry, int64_t id);

/// Forgets a rejection or a hold, so that the rules apply again. An accepted group is unmerged and
/// held once more; `force` is that of the undo.
void withdraw_review(Registry& registry, int64_t id, bool force);

}  // namespace reconciler::service
