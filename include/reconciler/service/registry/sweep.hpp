#pragma once

#include "reconciler/service/registry/findings.hpp"
#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

struct SweepOptions {
  bool dry_run = false;
  std::string strategy;  ///< In place of the configured one, if not empty.
  bool retake = false;   ///< Also takes the groups of undone jobs.
  std::string profile;   ///< Empty for the default one.
};

/// Queues a sweep, or joins one that is queued, and returns its job.
int64_t submit_sweep(Registry& registry, const SweepOptions& options, const std::string& trigger);
/// The work of that job: late links first, then every group.
void run_sweep(Registry& registry, JobRun& run);

/// What became of the key's group, or would; nothing if it has none. With `may_list`, a dry run
/// finds every spelling as a sweep does, and so does a merge that finds no group otherwise.
std::optional<state::Entry> reconcile_key(Registry& registry, const merge::Profile& profile,
                                          const std::string& text, bool dry_run, bool may_list);
/// Stores the outcome of a key's dry run as a job, for a caller who may not see it.
state::Job keep_as_job(Registry& registry, std::optional<state::Entry> entry);

struct Report {
  Findings findings;
  int64_t duplicates = 0;
  int64_t held = 0;
  int64_t rejected = 0;
};
Report report(Registry& registry, const merge::Profile& profile);

}  // namespace reconciler::service
