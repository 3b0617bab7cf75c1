#pragma once

#include "reconciler/merge/flaws.hpp"
#include "reconciler/service/registry/named_list.hpp"
#include "reconciler/service/registry/registry.hpp"
#include "reconciler/service/work/describe.hpp"

namespace reconciler::service {

/// Shows `visit` what a sweep cannot see, a few entries of the kind `Finding` at a time. It only
/// reads. Returns the number of resources of these profiles.
size_t inspect(store::QuadIndex& store, const std::vector<const merge::Profile*>& profiles,
               const std::function<void(state::Entries)>& visit);

/// The named merge that mends a finding. An invalid key has none: only its owner knows the right
/// one.
std::optional<NamedMerge> repair_of(const state::Entry& finding);
Described describe_finding(const state::Entry& finding);

/// Queues an inspection of one profile, or for an empty name of all, and returns its job.
int64_t submit_inspection(Registry& registry, const std::string& profile);
void run_inspection(Registry& registry, JobRun& run);

}  // namespace reconciler::service
