#pragma once

#include "batch.hpp"
#include "reconciler/match/matcher.hpp"

namespace reconciler::service::view {

/// A run of the matcher that obeys these decisions, which are oldest first. Where they contradict
/// each other, the later one holds.
match::Run run_obeying(state::Decisions decisions, const std::vector<Batch::Member>& members);
/// The same, and an exact copy of a source is kept apart as that is.
match::Run run_obeying(state::Decisions decisions, const Batch& batch);

}  // namespace reconciler::service::view
