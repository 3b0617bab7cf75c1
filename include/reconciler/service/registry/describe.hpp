#pragma once

#include "reconciler/service/work/describe.hpp"
#include "reconciler/state/state.hpp"

namespace reconciler::service {

/// A summary leaves out the records, links and quads.
Described describe(const state::Entry& entry, Detail detail = Detail::Whole);
/// The plan's `members` and their `records`.
Described describe_members(const merge::Plan& plan);
Described describe(const state::QueueItem& item);

/// The entry in a few lines for a person to read, with control characters escaped.
std::string summarise(const state::Entry& entry);

}  // namespace reconciler::service
