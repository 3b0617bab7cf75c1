#include "reconciler/service/registry/undo.hpp"

#include <nlohmann/json.hpp>

#include "decisions.hpp"
#include "job_batches.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/registry/history.hpp"

namespace reconciler::service {
namespace {

/// Makes the tasks of undos that go together.
class UndoTasks {
 public:
  UndoTasks(state::Journal& journal, int64_t job, bool force, AfterUndo afterwards)
      : journal_(journal),
        pattern_{.trigger = std::string(force ? "forced-undo" : kPlainUndo),
                 .job = job,
                 .afterwards = afterwards,
                 .force = force,
                 .stuck = std::make_shared<std::set<int64_t>>()} {}

  /// With `force`, the moves of late links that build on the merge come first.
  void append(state::Entry merged, Tasks& tasks) {
    if (!taken_.insert(merged.id).second) return;
    if (pattern_.force) {
      const auto is_late = [](const state::Mention& it) { return it.kind != state::Kind::Merge; };
      for (state::Entry& later : entries_built_on(journal_, merged, is_late)) {
        if (!taken_.insert(later.id).second) continue;
        tasks.push_back(undo_task(std::move(later), pattern_));
        tasks.back().afterwards = AfterUndo::Nothing;
      }
    }
    tasks.push_back(undo_task(std::move(merged), pattern_));
  }

  const std::set<int64_t>& failed() const { return *pattern_.stuck; }

 private:
  state::Journal& journal_;
  Task pattern_;
  std::set<int64_t> taken_;
};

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
  JobBatches batches(registry, run, registry.options.profiles.standard(), mode);
  UndoTasks undos(registry.state.journal, run.job.id, run.options().value("force", false),
                  AfterUndo::Hold);
  for (state::Search search{.job = sweep};; run.checkpoint()) {
    search.limit = batches.batch_size();
    state::Entries merges = registry.state.journal.search(search);
    if (merges.empty()) return undos.failed();
    search.before = merges.back().id;
    std::erase_if(merges, [](const state::Entry& merged) { return !merged.is_in_effect(); });
    // A list of named merges may have several profiles.
    for (auto next = merges.begin(); next != merges.end();) {
      const merge::Profile& profile = registry.options.profiles.named(next->profile);
      Tasks tasks;
      for (; next != merges.end() && next->profile == profile.name; ++next)
        undos.append(std::move(*next), tasks);
      batches.use(profile);
      batches.run(tasks);
    }
    run.job.done += merges.size();
  }
}

/// The entry that undoes this merge. Throws if it failed.
state::Entry undo_among(state::Entries entries, int64_t id) {
  const auto entry = std::find_if(entries.begin(), entries.end(),
                                  [&](const state::Entry& undo) { return undo.undoes == id; });
  if (count_name(*entry) == "failed") {
    throw Error(entry->note.reason == "conflict" ? Fault::Conflict : Fault::Store, "{}",
                entry->note.message);
  }
  return std::move(*entry);
}

}  // namespace

state::Entry undo_merge(Registry& registry, int64_t id, const UndoOptions& options) {
  const Merger::Turn turn(registry.merger);
  if (!options.dry_run) registry.merger.recover(turn);
  state::Entry merged = find_merge(registry, id);
  const merge::Profile& profile = registry.options.profiles.named(merged.profile);
  if (merged.kind == state::Kind::Undo) {
    throw Error(Fault::Conflict, "Entry {} is an undo; to merge again, decide on its review", id);
  }
  if (merged.status == state::Status::Reverted)
    throw Error(Fault::Conflict, "Merge {} is not in the store any more", id);
  if (!merged.is_in_effect()) throw Error(Fault::Conflict, "Merge {} has been undone already", id);

  Tasks tasks;
  UndoTasks(registry.state.journal, 0, options.force,
            options.hold ? AfterUndo::Hold : AfterUndo::Reject)
      .append(std::move(merged), tasks);
  // Late links must not be moved back if the merge itself then stays.
  if (options.dry_run || tasks.size() > 1) {
    store::Overlay overlay(registry.store);
    state::Entry planned = undo_among(registry.merger.preview(turn, profile, tasks, overlay), id);
    if (options.dry_run) return planned;
  }
  return undo_among(registry.merger.run(turn, profile, tasks), id);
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
  if (count_merges(journal, sweep) == 0 &&
      journal.count(sweep, state::Kind::Merge, state::Status::Reverted) > 0) {
    throw Error(Fault::Conflict, "The merges of job {} are not in the store any more", sweep);
  }
  if ((job.kind != "sweep" && job.kind != kNamed) ||
      nlohmann::json::parse(job.options).value("dry_run", false)) {
    throw Error(Fault::Conflict, "Job {} is not a real sweep or list, so it has no merges to undo",
                sweep);
  }
  return registry.jobs.submit("undo",
                              {{"job", std::to_string(sweep)},
                               {"dry_run", options.dry_run},
                               {"skip_conflicts", options.skip_conflicts},
                               {"force", options.force}},
                              "request");
}

void run_undo(Registry& registry, JobRun& run) {
  using enum JobBatches::Mode;
  const nlohmann::json options = run.options();
  const int64_t sweep = std::stoll(options.at("job").get<std::string>());
  const bool dry_run = options.at("dry_run");
  state::Journal& journal = registry.state.journal;
  if (run.job.total == 0) registry.store.ping();
  if (!dry_run) JobBatches(registry, run, registry.options.profiles.standard(), Write).run({});

  const int64_t undone = journal.count(run.job.id, state::Kind::Undo, state::Status::Done);
  const int64_t left = count_merges(journal, sweep);
  // Once some merges are undone, stopping at a conflict would no longer leave all as it was.
  const bool checks_first = !dry_run && !options.at("skip_conflicts") && undone == 0;
  run.job.counts = {{"groups", undone + left}, {"undone", 0}, {"failed", 0}};
  run.job.total = left;
  if (checks_first) {
    run.enter("checking");
    if (const auto failed = undo_pass(registry, run, sweep, Check); !failed.empty()) {
      throw Error(
          Fault::Conflict,
          "Nothing was undone: {} merges, such as merge {}, conflict with later changes. The "
          "plan of job {} names each conflict; skip-conflicts undoes the others, and force "
          "restores all that leaves later edits standing",
          failed.size(), *failed.rbegin(), run.job.id);
    }
  }
  run.enter("");
  undo_pass(registry, run, sweep, dry_run ? DryRun : Write);
}

}  // namespace reconciler::service
