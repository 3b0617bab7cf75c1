#pragma once

#include <nlohmann/json_fwd.hpp>

#include "reconciler/service/registry/task.hpp"
#include "reconciler/state/reviews.hpp"

namespace reconciler::service {

/// What a clerk has made of a group.
struct Acceptance {
  Tasks tasks;                ///< One for each part that is merged.
  std::vector<size_t> parts;  ///< As in `state::Review`. Those who are left out have 0.
};

/// Throws `BadInput` for a member, field or value that the review does not show.
Acceptance read_acceptance(const state::Review& review, const nlohmann::json& request,
                           const merge::Profile& profile);

/// Throws `BadInput` unless the plan gives each field the values that were asked for.
void check_choices_won(const merge::Choices& choices, const merge::Plan& plan);

}  // namespace reconciler::service
