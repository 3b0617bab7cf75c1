#pragma once

#include <nlohmann/json_fwd.hpp>

#include "reconciler/service/registry/task.hpp"
#include "reconciler/state/reviews.hpp"

namespace reconciler::service {

/// The task that accepts a review as `request` asks. Throws `BadInput` for a member, field or value
/// that the review does not show.
Task accepting_task(const state::Review& review, const nlohmann::json& request,
                    const merge::Profile& profile);

/// Throws `BadInput` unless the plan gives each field the values that were asked for.
void check_choices_won(const merge::Choices& choices, const merge::Plan& plan);

}  // namespace reconciler::service
