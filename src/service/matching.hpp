#pragma once

#include "reconciler/match/comparer.hpp"
#include "reconciler/service/jobs.hpp"

// What the single view and the search for look-alikes share.
namespace reconciler::service {

/// `probability`, `score`, `prior` and each field's `evidence`.
nlohmann::ordered_json describe_evidence(const match::Explanation& explanation);

/// `run.checkpoint()` for a caller that would write to the disk too often.
std::function<void()> occasional_checkpoint(JobRun& run);

}  // namespace reconciler::service
