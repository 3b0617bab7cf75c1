#pragma once

#include "batch.hpp"
#include "doubts.hpp"
#include "reconciler/match/report.hpp"

// Matching all sources at once.
namespace reconciler::service::view {

/// Every source, grouped by a model that was learned from them all.
struct Regrouping {
  match::Model model;
  std::vector<Batch::Member> members;
  std::vector<Rows> groups;
  std::vector<Doubt> doubts;
  match::Report report;
};

using StageProgress = std::function<void(std::string_view stage, double share)>;

/// Calls `pause` and `progress` now and then.
Regrouping regroup(
    state::ViewFile& file, match::Settings settings, const std::function<void()>& pause,
    const StageProgress& progress = [](std::string_view /*stage*/, double /*share*/) {});

/// The pairs that this model doubts among all sources.
std::vector<Doubt> find_doubts(state::ViewFile& file, const match::Model& model,
                               const match::Settings& settings, const std::function<void()>& pause);
std::vector<Doubt> doubts_in(const match::Clustering& clustering, const Batch& batch);

/// Each thread's heap keeps what it has freed, so the stages of work on a large view would add up.
void return_freed_memory(int64_t sources);

}  // namespace reconciler::service::view
