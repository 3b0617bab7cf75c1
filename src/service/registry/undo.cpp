#include "reconciler/service/registry/undo.hpp"

#include <nlohmann/json.hpp>

#include "job_batches.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/registry/history.hpp"

namespace reconciler::service {
namespace {

Task undo_task(state::Entry merged, int64_t job, bool hold) {
  if (merged.expired) {
    throw Error(Fault::Conflict, "Merge {} is past the retention period, and cannot be undone",
                merged.id);
  }
  Task task{.kind = state::Kind::Undo,
            .group = {merged.plan.key, merged.plan.members},
            .trigger = "undo",
            .job = job,
            .hold_after_undo = hold};
  task.undoes = std::make_shared<state::Entry>(std::move(merged));
  return task;
}

int64_t count_merges(state::Journal& journal, int64_t job) {
  int64_t count = 0;
  for (const auto kind : {state::Kind::Merge, state::Kind::LateLinks, state::Kind::LateNode}) {
    count += journal.count(job, kind, state::Status::Done);
    count += journal.count(job, kind, state::Status::Incomplete);
  }
  return count;
}

/// One pass over the sweep's merges, newest first. Returns the ids of those that failed.
std::set<int64_t> undo_pass(Registry& registry, JobRun& run, int64_t sweep, JobBatches::Mode mode) {
  JobBatches batches(registry, run, registry.options.profile, mode);
  const auto stuck = std::make_shared<std::set<int64_t>>();
  for (state::Search search{.job = sweep};; run.checkpoint()) {
    search.limit = batches.batch_size();
    state::Entries merges = registry.state.journal.search(search);
    if (merges.empty()) return *stuck;
    search.before = merges.back().id;
    Tasks tasks;
    for (state::Entry& merged : merges) {
      if (!merged.is_in_effect()) continue;
      tasks.push_back(undo_task(std::move(merged), run.job.id, /*hold=*/true));
      tasks.back().stuck = stuck;
    }
    run.job.done += tasks.size();
    for (const state::Entry& entry : batches.run(tasks)) {
      const std::string name = count_name(entry);
      if (name == "failed" || mode != JobBatches::Mode::Check) ++run.job.counts[name];
    }
  }
}

}  // namespace

state::Entry undo_merge(Registry& registry, int64_t id, const UndoOptions& options) {
  const merge::Profile& profile = registry.options.profile;
  const Merger::Turn turn(registry.merger);
  if (!options.dry_run) registry.merger.recover(turn, profile);
  state::Entry merged = find_merge(registry.state.journal, id);
  if (merged.kind == state::Kind::Undo) {
    throw Error(Fault::Conflict, "Entry {} is an undo; to merge again, decide on its review", id);
  }
  if (!merged.is_in_effect()) throw Error(Fault::Conflict, "Merge {} has been undone already", id);

  const Tasks tasks = {undo_task(std::move(merged), 0, options.hold)};
  store::Overlay overlay(registry.store);
  state::Entries entries = options.dry_run ? registry.merger.preview(turn, profile, tasks, overlay)
                                           : registry.merger.run(turn, profile, tasks);
  state::Entry& entry = entries.at(0);
  if (count_name(entry) == "failed") {
    throw Error(entry.note.reason == "conflict" ? Fault::Conflict : Fault::Store, "{}",
                entry.note.message);
  }
  return std::move(entry);
}

int64_t submit_undo(Registry& registry, int64_t sweep, const UndoOptions& options) {
  const state::Job job = registry.jobs.find(sweep);
  if (!job.has_ended())
    throw Error(Fault::Conflict, "Job {} has not ended; cancel it first", sweep);
  state::Journal& journal = registry.state.journal;
  if (count_merges(journal, sweep) == 0 &&
      journal.count(sweep, state::Kind::Merge, state::Status::Undone) > 0) {
    throw Error(Fault::Conflict, "Job {} has been undone already", sweep);
  }
  if (job.kind != "sweep" || nlohmann::json::parse(job.options).value("dry_run", false)) {
    throw Error(Fault::Conflict, "Job {} is not a real sweep, so it has no merges to undo", sweep);
  }
  return registry.jobs.submit("undo",
                              {{"job", std::to_string(sweep)},
                               {"dry_run", options.dry_run},
                               {"skip_conflicts", options.skip_conflicts}},
                              "request");
}

void run_undo(Registry& registry, JobRun& run) {
  using enum JobBatches::Mode;
  const nlohmann::json options = run.options();
  const int64_t sweep = std::stoll(options.at("job").get<std::string>());
  const bool dry_run = options.at("dry_run");
  state::Journal& journal = registry.state.journal;
  if (run.job.total == 0) registry.store.ping();
  if (!dry_run) JobBatches(registry, run, registry.options.profile, Write).run({});

  const int64_t undone = journal.count(run.job.id, state::Kind::Undo, state::Status::Done);
  const int64_t left = count_merges(journal, sweep);
  // Once some merges are undone, stopping at a conflict would no longer leave all as it was.
  const bool checks_first = !dry_run && !options.at("skip_conflicts") && undone == 0;
  run.job.counts = {{"groups", undone + left}, {"undone", undone}, {"failed", 0}};
  run.job.done = 0;
  run.job.total = left * (checks_first ? 2 : 1);
  if (checks_first) {
    if (const auto failed = undo_pass(registry, run, sweep, Check); !failed.empty()) {
      throw Error(
          Fault::Conflict,
          "Nothing was undone: {} merges, such as merge {}, conflict with later changes. The "
          "plan of job {} names each conflict; skip-conflicts undoes the others",
          failed.size(), *failed.rbegin(), run.job.id);
    }
  }
  undo_pass(registry, run, sweep, dry_run ? DryRun : Write);
}

}  // namespace reconciler::service
