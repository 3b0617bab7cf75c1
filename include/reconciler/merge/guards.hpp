#pragma once

#include "reconciler/merge/group.hpp"

namespace reconciler::merge {

/// Why a group waits for a person to decide. Neither part holds personal data.
struct Hold {
  std::string reason;
  std::string message;
};

/// `several-keys` or `strangers`, if retired IRIs now seem to be somebody else than their master,
/// who comes first.
std::optional<Hold> reason_to_hold_late(const Snapshot& snapshot, const rdf::Terms& members);

/// `too-large`, `tombstoned`, `several-keys`, `strangers` or `unchecked-key`.
std::optional<Hold> reason_to_hold(const Snapshot& snapshot, const Group& group);

}  // namespace reconciler::merge
