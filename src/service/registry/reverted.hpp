#pragma once

#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

/// Marks the merges as `Reverted` that retired one of these persons, and of which the store shows
/// no trace any more, as after it is restored from a backup.
void notice_reverted_merges(Registry& registry, const Merger::Turn& turn, rdf::Terms living);

}  // namespace reconciler::service
