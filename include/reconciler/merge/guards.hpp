#pragma once

#include "reconciler/merge/group.hpp"

namespace reconciler::merge {

/// Why a group waits for a person to decide. Neither part holds personal data.
struct Hold {
  std::string reason;
  std::string message;
};

/// `several-keys` or `strangers`, if the members may well be different people.
std::optional<Hold> reason_to_doubt(const Snapshot& snapshot, const rdf::Terms& members);

/// As `reason_to_doubt`, and also `too-large` or `unchecked-key`.
std::optional<Hold> reason_to_hold(const Snapshot& snapshot, const Group& group);

}  // namespace reconciler::merge
