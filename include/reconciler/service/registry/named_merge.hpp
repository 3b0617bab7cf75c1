#pragma once

#include "reconciler/service/registry/named_list.hpp"
#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

struct NamedOptions {
  bool dry_run = false;
  bool confirm = false;  ///< Merge also those who seem to be strangers or of different classes.
  std::string profile;   ///< If empty, the master's class chooses it.
  std::string strategy;
};

/// What became of it, or would: it is held if it needs confirming, and failed if it needs mending.
/// Nothing if it has been done already.
std::optional<state::Entry> merge_named(Registry& registry, const NamedMerge& named,
                                        const NamedOptions& options);

/// Queues them as one job, and returns that.
int64_t submit_named(Registry& registry, const NamedMerges& merges, const NamedOptions& options);
void run_named(Registry& registry, JobRun& run);

}  // namespace reconciler::service
