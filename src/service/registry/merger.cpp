#include "reconciler/service/registry/merger.hpp"

#include <spdlog/spdlog.h>

#include "decisions.hpp"
#include "isolate.hpp"
#include "reconciler/telemetry/metrics.hpp"
#include "recovery.hpp"
#include "verified_write.hpp"

namespace reconciler::service {
namespace {

using state::Entries;
using state::Entry;
using state::Status;

struct OutcomeCounters {
  telemetry::Counter merges{"reconciler_merges_total", "Groups merged"};
  telemetry::Counter late{"reconciler_late_links_total", "Retired IRIs cleared again"};
  telemetry::Counter undos{"reconciler_undos_total", "Merges undone"};
  telemetry::Counter holds{"reconciler_holds_total", "Times a group was held"};
  telemetry::Counter failures{"reconciler_failures_total", "Groups that failed"};
};

const OutcomeCounters& outcome_counters() {
  static const OutcomeCounters kCounters;
  return kCounters;
}

void count_outcome(const Entry& entry) {
  const auto& [merges, late, undos, holds, failures] = outcome_counters();
  if (entry.status == Status::Held) holds.add();
  if (entry.status == Status::Failed || entry.status == Status::Incomplete) failures.add();
  if (entry.status != Status::Done) return;
  (entry.kind == state::Kind::Merge  ? merges
   : entry.kind == state::Kind::Undo ? undos
                                     : late)
      .add();
}

void mark_failed(Entry& entry, Status status, const std::string& message) {
  entry.status = status;
  entry.note.message = message;
  if (status == Status::Failed) entry.note.reason = "store";
  spdlog::warn("A {} did not end as planned: {}", state::kKinds(entry.kind), message);
}

/// Writes the removals of entries whose additions are in place, and closes them in the journal.
void finish_entries(store::QuadStore& store, state::State& state, Entries& entries) {
  const WriteFailures failures = write_removals(store, entries);
  for (Entry& entry : entries) {
    if (entry.status == Status::Removing) entry.status = Status::Done;
  }
  for (const auto& [index, message] : failures)
    mark_failed(entries[index], Status::Incomplete, message);
  state.database.transaction([&] {
    for (const Entry& entry : entries) {
      state.journal.update(entry);
      record_effects(state, entry);
    }
  });
  std::for_each(entries.begin(), entries.end(), count_outcome);
}

}  // namespace

/// One batch on its way. If some additions fail, the rest is planned again without those tasks,
/// since a plan may rely on what the plans before it add.
class Merger::Batch {
 public:
  Batch(Merger& merger, const merge::Profile& profile, Tasks tasks, Entries cut_short = {})
      : store_(merger.store_),
        state_(merger.state_),
        hold_all_(merger.hold_all_),
        writes_(merger.writes_),
        profile_(profile),
        tasks_(std::move(tasks)),
        begun_(std::move(cut_short)) {}

  Entries preview(store::Overlay& overlay) && {
    plan(overlay, merge::Snapshot(profile_));
    for (const Entry& entry : planned_) overlay.apply(entry.plan.change);
    return results();
  }

  Entries run(std::optional<merge::Snapshot> known = {},
              const std::function<void()>& on_writing = {}) && {
    do {
      plan(store_, known ? std::move(*known) : merge::Snapshot(profile_));
      known.reset();
      if (!planned_.empty() || !begun_.empty()) ++writes_;
      replace_begun();
      if (on_writing) on_writing();
    } while (!add());
    planned_ = std::move(begun_);
    state_.database.transaction([&] {
      for (Entry& entry : planned_) {
        entry.status = Status::Removing;
        state_.journal.update(entry);
      }
      record_unwritten();
    });
    finish_entries(store_, state_, planned_);
    return results();
  }

 private:
  void fail(const Task& task, const std::string& message) {
    if (task.stuck) task.stuck->insert(task.undoes->id);
    mark_failed(refused_.emplace_back(entry_for(task)), Status::Failed, message);
  }

  /// Reads the store as it was before any additions that were begun, and plans each task in turn.
  void plan(store::QuadSource& source, merge::Snapshot snapshot) {
    Tasks readable;
    isolating_refusals(
        std::span(tasks_),
        [&](std::span<Task> some) {
          read_for(some, source, snapshot);
          std::move(some.begin(), some.end(), std::back_inserter(readable));
        },
        [&](const Task& task, const char* message) { fail(task, message); });
    rdf::TermMap<const Entry*> begun_by_master;
    for (const Entry& entry : begun_) {
      snapshot.apply({.remove = entry.plan.change.add});
      begun_by_master[entry.plan.master()] = &entry;
    }

    tasks_.clear();
    planned_.clear();
    unwritten_.clear();
    planned_tasks_.clear();
    for (Task& task : readable) {
      const auto begun = begun_by_master.find(task.choices.master);
      if (begun != begun_by_master.end() && task.kind == state::Kind::Merge) {
        task.choices = choices_after_edits(snapshot, begun->second->plan);
      }
      plan_one(snapshot, task);
      tasks_.push_back(std::move(task));
    }
  }

  void plan_one(merge::Snapshot& snapshot, const Task& task) {
    std::optional<Entry> entry = plan_task(snapshot, task);
    if (!entry) return;
    apply_decisions(state_, task, hold_all_, *entry);
    if (entry->status == Status::Failed && task.stuck) task.stuck->insert(entry->undoes);
    if (entry->status != Status::Planned) return unwritten_.push_back(std::move(*entry));
    snapshot.apply(entry->plan.change);
    planned_.push_back(std::move(*entry));
    planned_tasks_.push_back(tasks_.size());
  }

  /// Takes back the additions that were begun and are in no plan now, and journals the new plans.
  void replace_begun() {
    rdf::QuadSet wanted;
    if (!begun_.empty()) {
      for (const Entry& entry : planned_)
        wanted.insert(entry.plan.change.add.begin(), entry.plan.change.add.end());
    }
    Entries withdrawals(begun_.size());
    for (size_t index = 0; index < begun_.size(); ++index) {
      rdf::Quads& stale = withdrawals[index].plan.change.remove = begun_[index].plan.change.add;
      std::erase_if(stale, [&](const rdf::Quad& quad) { return wanted.contains(quad); });
    }
    withdraw(store_, withdrawals);

    state_.database.transaction([&] {
      for (size_t index = 0; index < begun_.size(); ++index) {
        begun_[index].status = Status::Abandoned;
        if (withdrawals[index].plan.change.empty()) {
          state_.journal.remove(begun_[index]);
        } else {
          state_.journal.update(begun_[index]);
        }
      }
      for (Entry& entry : planned_) {
        entry.status = Status::Adding;
        state_.journal.add(entry);
      }
    });
    begun_ = std::exchange(planned_, {});
  }

  /// Returns whether every addition has been read back. If not, drops the tasks at fault.
  bool add() {
    const WriteFailures failures = write_additions(store_, begun_);
    size_t dropped = 0;
    for (const auto& [entry, message] : failures) {
      const auto task = tasks_.begin() + (planned_tasks_[entry] - dropped++);
      fail(*task, message);
      tasks_.erase(task);
    }
    return failures.empty();
  }

  void record_unwritten() {
    for (Entries* entries : {&unwritten_, &refused_}) {
      for (Entry& entry : *entries) {
        if (entry.status == Status::Held) entry.review = state_.reviews.add(review_of(entry));
        if (entry.job != 0) state_.journal.add(entry);
        count_outcome(entry);
      }
    }
  }

  Entries results() {
    for (Entries* entries : {&unwritten_, &refused_}) {
      std::move(entries->begin(), entries->end(), std::back_inserter(planned_));
    }
    return std::move(planned_);
  }

  store::QuadStore& store_;
  state::State& state_;
  bool hold_all_;
  uint64_t& writes_;
  const merge::Profile& profile_;
  Tasks tasks_;
  Entries begun_;                      ///< Journalled, with some of their additions written.
  Entries planned_;                    ///< To be written.
  std::vector<size_t> planned_tasks_;  ///< The task of each.
  Entries unwritten_;                  ///< Held, rejected or in conflict.
  Entries refused_;
};

Merger::Merger(store::QuadStore& store, state::State& state, bool hold_all)
    : store_(store), state_(state), hold_all_(hold_all) {
  outcome_counters();  // They show at 0, or a monitor would miss their first increase.
}

Merger::Turn::Turn(Merger& merger) : merger_(merger) {
  std::unique_lock lock(merger_.mutex_);
  const uint64_t ticket = merger_.next_ticket_++;
  merger_.turn_ended_.wait(lock, [&] { return merger_.serving_ == ticket; });
}

Merger::Turn::~Turn() {
  const std::lock_guard lock(merger_.mutex_);
  ++merger_.serving_;
  merger_.turn_ended_.notify_all();
}

Entries Merger::run(const Turn& turn, const merge::Profile& profile, Tasks tasks,
                    std::optional<merge::Snapshot> known, const std::function<void()>& on_writing) {
  recover(turn, profile);
  return Batch(*this, profile, std::move(tasks)).run(std::move(known), on_writing);
}

Entries Merger::preview(const Turn& /*turn*/, const merge::Profile& profile, Tasks tasks,
                        store::Overlay& overlay) {
  return Batch(*this, profile, std::move(tasks)).preview(overlay);
}

void Merger::recover(const Turn& /*turn*/, const merge::Profile& profile) {
  Entries pending = state_.journal.pending();
  if (pending.empty()) return;
  ++writes_;
  spdlog::info("Finishing {} merges that were cut short", pending.size());
  const merge::Profile job_profile =
      with_strategy_of(state_.jobs.find(pending.front().job), profile);
  auto [to_finish, to_plan_again] = sort_out(store_, std::move(pending));
  finish_entries(store_, state_, to_finish);
  Tasks tasks = resumed_tasks(to_plan_again, state_.journal);
  Batch(*this, job_profile, std::move(tasks), std::move(to_plan_again)).run();
}

}  // namespace reconciler::service
