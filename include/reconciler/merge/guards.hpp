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

/// Whether the profile has fields, and one of these has its class.
bool is_described_by_profile(const Snapshot& snapshot, const rdf::Terms& members);

// For members that somebody has named, the master first. These messages may name an IRI.

/// `unknown`, `retired` or `tombstoned`, which need mending.
std::optional<Hold> reason_to_refuse_named(const Snapshot& snapshot, const rdf::Terms& members);
/// `too-large`, `different-classes`, `several-keys` or `strangers`.
std::optional<Hold> reason_to_confirm_named(const Snapshot& snapshot, const rdf::Terms& members);

/// `too-large`, `tombstoned`, `several-keys`, `strangers` or `unchecked-key`.
std::optional<Hold> reason_to_hold(const Snapshot& snapshot, const Group& group);

}  // namespace reconciler::merge
