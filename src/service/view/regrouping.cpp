#include "regrouping.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include "constraints.hpp"

namespace reconciler::service::view {
namespace {

constexpr int64_t kFewestWorthTrimming = 20'000;

/// The copies that follow a decision are kept apart, but teach nothing: nobody has seen them.
match::Matching match_obeying(const state::Decisions& decisions, const Batch& batch,
                              const match::Settings& settings, const StageProgress& progress) {
  match::Run taught = run_obeying(decisions, batch.members()),
             obeyed = run_obeying(decisions, batch);
  taught.progress = obeyed.progress = progress;
  if (taught.apart == obeyed.apart) return match::match(batch.records(), settings, taught);
  const match::Model model = match::learn(batch.records(), settings, taught);
  return {model, match::cluster(batch.records(), model, settings, obeyed)};
}

}  // namespace

void return_freed_memory(int64_t sources) {
  if (sources >= kFewestWorthTrimming) ::malloc_trim(0);
}

std::vector<Doubt> doubts_in(const match::Clustering& clustering, const Batch& batch) {
  std::vector<Doubt> doubts;
  for (const match::DoubtfulPair& pair : clustering.doubtful) {
    doubts.emplace_back(std::minmax(batch[pair.first].serial, batch[pair.second].serial));
  }
  return doubts;
}

std::vector<Doubt> find_doubts(state::ViewFile& file, const match::Model& model,
                               const match::Settings& settings,
                               const std::function<void()>& pause) {
  const Batch batch(file, pause);
  match::Run run = run_obeying(file.decisions.list(), batch);
  run.progress = [&](std::string_view /*stage*/, double /*share*/) { pause(); };
  return doubts_in(match::cluster(batch.records(), model, settings, run), batch);
}

Regrouping regroup(state::ViewFile& file, match::Settings settings,
                   const std::function<void()>& pause, const StageProgress& progress) {
  return_freed_memory(file.tally().sources);
  const Batch batch(file, pause);
  for (const std::string& field : batch.id_fields()) {
    settings.roles.push_back({field, match::Role::Id});
  }
  std::string last_stage;
  const match::Matching matching = match_obeying(file.decisions.list(), batch, settings,
                                                 [&](std::string_view stage, double share) {
                                                   if (std::exchange(last_stage, stage) != stage)
                                                     return_freed_memory(batch.size());
                                                   progress(stage, share);
                                                   pause();
                                                 });
  match::Report report = match::report(batch.records(), matching, settings);
  for (const match::Rule& rule : settings.never_differ) {
    if (batch.records().find(rule.column)) continue;
    report.warnings.push_back(
        fmt::format("No source has a field '{}', which match.never_differ names.", rule.column));
  }
  return {matching.model, batch.members(), matching.clustering.members(),
          doubts_in(matching.clustering, batch), std::move(report)};
}

}  // namespace reconciler::service::view
