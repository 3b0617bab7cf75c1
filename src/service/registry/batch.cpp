#include "batch.hpp"

#include <spdlog/spdlog.h>

#include "decisions.hpp"
#include "isolate.hpp"
#include "late_updates.hpp"
#include "outcome_metrics.hpp"
#include "questions.hpp"
#include "reconciler/merge/reliance.hpp"
#include "reconciler/merge/tombstone.hpp"
#include "reconciler/merge/undo.hpp"
#include "recovery.hpp"

namespace reconciler::service {
namespace {

using state::Entries;
using state::Entry;
using state::Status;

/// A group that is edited under us as often as this is left for a quieter moment.
constexpr int kMostRounds = 5;

void mark_failed(Entry& entry, Status status, const std::string& message) {
  entry.status = status;
  entry.note.message = message;
  if (status == Status::Failed) entry.note.reason = "store";
  spdlog::warn("A {} did not end as planned: {}", state::kKinds(entry.kind), message);
}

void move_all(Entries& from, Entries& to) {
  std::move(from.begin(), from.end(), std::back_inserter(to));
  from.clear();
}

/// The removals of each entry, with what shows that they left nobody missing.
std::vector<Write> removals_of(const Entries& entries, const merge::Profile& profile) {
  std::vector<Write> writes(entries.size());
  // All additions are written first, so a quad that a later entry adds again must not be removed.
  rdf::QuadSet added_later;
  rdf::TermSet retired_later;
  const auto comes_back = [&](const rdf::Quad& quad) { return added_later.contains(quad); };
  for (size_t index = entries.size(); index-- > 0;) {
    const merge::Plan& plan = entries[index].plan;
    Write& write = writes[index];
    write.change = {.remove = plan.change.remove, .remove_last = plan.change.remove_last};
    std::erase_if(write.change.remove, comes_back);
    std::erase_if(write.change.remove_last, comes_back);
    if (!retired_later.contains(plan.master()))
      write.needed = merge::standing_in_for_retired(plan, profile);
    for (const auto& [iri, successor] : plan.retired) {
      if (successor == plan.master() && retired_later.insert(iri).second)
        write.retired.push_back(iri);
    }
    added_later.insert(plan.change.add.begin(), plan.change.add.end());
  }
  return writes;
}

/// The retired IRIs that somebody has written while their merge was on its way.
rdf::Terms written_meanwhile(const Entries& entries, const rdf::Quads& mentioning_retired,
                             const merge::Profile& profile) {
  rdf::TermSet retired;
  for (const Entry& entry : entries) {
    if (entry.status != Status::Done) continue;
    for (const merge::Retirement& retirement : entry.plan.retired) retired.insert(retirement.iri);
  }
  const merge::Epitaph epitaph(profile);
  rdf::Terms written;
  for (const rdf::Quad& quad : mentioning_retired) {
    if (epitaph.includes(quad.predicate, quad.object) || profile.excluded.match(quad.graph))
      continue;
    for (const rdf::Term* term : {&quad.subject, &quad.object}) {
      if (retired.erase(*term) > 0) written.push_back(*term);
    }
  }
  return written;
}

}  // namespace

Batch::Batch(store::QuadStore& store, state::State& state, const merge::Profile& profile,
             bool hold_all, Tasks tasks, Entries cut_short)
    : store_(store),
      state_(state),
      profile_(profile),
      hold_all_(hold_all),
      tasks_(std::move(tasks)),
      begun_(std::move(cut_short)) {}

Entries Batch::preview(store::Overlay& overlay) && {
  plan(overlay, merge::Snapshot(profile_));
  for (const Entry& entry : planned_) overlay.apply(entry.plan.change);
  move_all(unwritten_, planned_);
  return std::move(planned_);
}

Entries Batch::run(std::optional<merge::Snapshot> known,
                   const std::function<void(bool)>& on_writing) && {
  for (; round_ == 1 || !begun_.empty(); ++round_) {
    plan(store_, known ? std::move(*known) : merge::Snapshot(profile_));
    known.reset();
    on_writing(!planned_.empty() || !begun_.empty());
    replace_begun();
    Entries added = add();
    state_.database.transaction([&] {
      for (Entry& entry : added) {
        entry.status = Status::Removing;
        state_.journal.update(entry);
      }
      record_unwritten();
    });
    finish(added);
    move_all(added, results_);
    move_all(unwritten_, results_);
  }
  outcome_metrics().pending.set(0);
  return std::move(results_);
}

void Batch::finish(Entries& entries) {
  ReadBack read = writer_.remove(removals_of(entries, profile_));
  for (Entry& entry : entries) {
    if (entry.status == Status::Removing) entry.status = Status::Done;
  }
  for (const auto& [index, message] : read.failures)
    mark_failed(entries[index], Status::Incomplete, message);
  for (const auto& [index, types] : read.missing) entries[index].note.reason = kMasterDeleted;
  state_.database.transaction([&] {
    for (const Entry& entry : entries) {
      state_.journal.update(entry);
      record_effects(state_, profile_, entry);
      settle_doubts(state_, entry);
    }
    // Their deltas may have come before the journal knew that they are retired.
    state_.queue.add(written_meanwhile(entries, read.mentioning_retired, profile_),
                     telemetry::current_call());
  });
  for (const Entry& entry : entries) outcome_metrics().count(entry);
}

void Batch::fail(const Task& task, const std::string& message) {
  if (task.stuck) task.stuck->insert(task.undoes->id);
  mark_failed(unwritten_.emplace_back(entry_for(task, profile_)), Status::Failed, message);
}

/// Reads the store as it was before any additions that were begun, and plans each task in turn.
void Batch::plan(store::QuadSource& source, merge::Snapshot snapshot) {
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
  for (Task& task : readable) {
    const auto begun = begun_by_master.find(task.choices.master);
    if (begun != begun_by_master.end() && task.kind == state::Kind::Merge) {
      task.choices = choices_after_edits(snapshot, begun->second->plan);
    }
    plan_one(snapshot, std::move(task));
  }
}

void Batch::plan_one(merge::Snapshot& snapshot, Task task) {
  // An outage may have cut it short, so that it was finished before this batch.
  if (task.undoes && !state_.journal.is_in_effect(task.undoes->id)) return;
  std::optional<Entry> entry = plan_task(snapshot, task);
  if (!entry) return;
  for (const rdf::Term& node : merge::resources_of(task.undoes ? task.undoes->plan : entry->plan)) {
    if (snapshot.knows(node) && !merge::contains(entry->plan.members, node))
      entry->links_read = std::max(entry->links_read, snapshot.toward(node).size());
  }
  apply_decisions(state_, snapshot, task, hold_all_, *entry);
  if (entry->status == Status::Failed && task.stuck) task.stuck->insert(entry->undoes);
  if (entry->status != Status::Planned) return unwritten_.push_back(std::move(*entry));
  relied_.push_back(merge::relied_on(snapshot, entry->plan));
  snapshot.apply(entry->plan.change);
  planned_.push_back(std::move(*entry));
  tasks_.push_back(std::move(task));
}

/// Takes back the additions that were begun and are in no plan now, and journals the new plans.
void Batch::replace_begun() {
  rdf::QuadSet wanted;
  if (!begun_.empty()) {
    for (const Entry& entry : planned_)
      wanted.insert(entry.plan.change.add.begin(), entry.plan.change.add.end());
  }
  std::vector<rdf::Quads> stale;
  for (const Entry& entry : begun_) {
    std::erase_if(stale.emplace_back(entry.plan.change.add),
                  [&](const rdf::Quad& quad) { return wanted.contains(quad); });
  }
  writer_.withdraw(stale);

  state_.database.transaction([&] {
    for (size_t index = 0; index < begun_.size(); ++index) {
      Entry& entry = begun_[index];
      if (stale[index].empty()) {
        state_.journal.retract(entry);
        continue;
      }
      entry.status = Status::Abandoned;
      state_.journal.update(entry);
      state_.doubts.settle({.add = entry.plan.change.removals(), .remove = stale[index]}, entry.id);
    }
    for (Entry& entry : planned_) {
      entry.status = Status::Adding;
      state_.journal.add(entry);
    }
  });
  begun_ = std::exchange(planned_, {});
  outcome_metrics().pending.set(begun_.size());
}

/// Returns the entries that may go on to remove. The others stay begun, for the next round.
Entries Batch::add() {
  std::vector<Write> writes;
  for (size_t index = 0; index < begun_.size(); ++index) {
    const rdf::Change& change = begun_[index].plan.change;
    writes.push_back({{change.add, change.moves}, std::move(relied_[index])});
  }
  relied_.clear();
  ReadBack read = writer_.add(std::move(writes));
  std::vector<bool> stopped(begun_.size());
  for (const auto& [index, missing] : read.missing) {
    stopped[index] = true;
    keep_links_of_deleted_members(store_, begun_[index].plan, missing);
    if (round_ >= kMostRounds) read.failures[index] = "Another program keeps changing this group";
  }
  for (const auto& [index, message] : read.failures) stopped[index] = true;
  stopped = entangled_with(std::move(stopped));

  Entries added;
  Tasks tasks = std::exchange(tasks_, {});
  Entries begun = std::exchange(begun_, {});
  for (size_t index = 0; index < begun.size(); ++index) {
    (stopped[index] ? begun_ : added).push_back(std::move(begun[index]));
    if (read.failures.contains(index)) {
      fail(tasks[index], read.failures[index]);
    } else if (stopped[index]) {
      tasks_.push_back(std::move(tasks[index]));
    }
  }
  return added;
}

/// Adds each entry about whose resources a stopped one changes something.
std::vector<bool> Batch::entangled_with(std::vector<bool> stopped) const {
  std::vector<size_t> to_follow;
  for (size_t index = 0; index < stopped.size(); ++index) {
    if (stopped[index]) to_follow.push_back(index);
  }
  if (to_follow.empty()) return stopped;
  rdf::TermMap<std::vector<size_t>> entries_by_resource;
  for (size_t index = 0; index < begun_.size(); ++index) {
    const Entry& merged = tasks_[index].undoes ? *tasks_[index].undoes : begun_[index];
    for (const rdf::Term& resource : merge::resources_of(merged.plan))
      entries_by_resource[resource].push_back(index);
  }
  const auto stop_those_about = [&](const rdf::Term& resource) {
    for (const size_t index : std::exchange(entries_by_resource[resource], {})) {
      if (!stopped[index]) to_follow.push_back(index);
      stopped[index] = true;
    }
  };
  while (!to_follow.empty()) {
    const rdf::Change& change = begun_[to_follow.back()].plan.change;
    to_follow.pop_back();
    for (const rdf::Quads* quads : {&change.add, &change.remove, &change.remove_last}) {
      for (const rdf::Quad& quad : *quads) {
        stop_those_about(quad.subject);
        stop_those_about(quad.object);
      }
    }
  }
  return stopped;
}

void Batch::record_unwritten() {
  for (Entry& entry : unwritten_) {
    // Whoever named a merge is there to confirm it.
    if (entry.status == Status::Held && !entry.plan.is_named)
      entry.review = ask(state_, profile_, review_of(entry));
    if (entry.job != 0) state_.journal.add(entry);
    outcome_metrics().count(entry);
  }
}

}  // namespace reconciler::service
