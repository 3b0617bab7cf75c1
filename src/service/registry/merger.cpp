#include "reconciler/service/registry/merger.hpp"

#include <spdlog/spdlog.h>

#include "batch.hpp"
#include "late_updates.hpp"
#include "outcome_metrics.hpp"
#include "recovery.hpp"

namespace reconciler::service {

Merger::Merger(store::QuadStore& store, state::State& state, const merge::Profiles& profiles,
               bool hold_all)
    : store_(store), state_(state), profiles_(profiles), hold_all_(hold_all) {
  outcome_metrics();  // They show at 0, or a monitor would miss their first increase.
  doubt_pending_entries(state_);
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

state::Entries Merger::run(const Turn& turn, const merge::Profile& profile, Tasks tasks,
                           std::optional<merge::Snapshot> known,
                           const std::function<void()>& on_writing) {
  const uint64_t writes_known = writes_;
  recover(turn);
  if (writes_ != writes_known) known.reset();
  state::Entries entries = Batch(store_, state_, profile, hold_all_, std::move(tasks))
                               .run(std::move(known), [&](bool has_work) {
                                 writes_ += has_work ? 1 : 0;
                                 if (on_writing) on_writing();
                               });
  restore_the_orphaned();
  return entries;
}

state::Entries Merger::preview(const Turn& /*turn*/, const merge::Profile& profile, Tasks tasks,
                               store::Overlay& overlay) {
  return Batch(store_, state_, profile, hold_all_, std::move(tasks)).preview(overlay);
}

void Merger::recover(const Turn& /*turn*/) {
  finish_pending();
  restore_the_orphaned();
  watch_for_late_updates();
}

void Merger::finish_pending() {
  state::Entries pending = state_.journal.pending();
  if (pending.empty()) return;
  ++writes_;
  outcome_metrics().pending.set(pending.size());
  spdlog::info("Finishing {} merges that were cut short", pending.size());
  const merge::Profile& profile = profiles_.named(pending.front().profile);
  const merge::Profile job_profile =
      with_strategy_of(state_.jobs.find(pending.front().job), profile);
  auto [to_finish, to_plan_again] = sort_out(store_, profile, std::move(pending));
  Tasks tasks = resumed_tasks(to_plan_again, state_.journal);
  Batch batch(store_, state_, job_profile, hold_all_, std::move(tasks), std::move(to_plan_again));
  batch.finish(to_finish);
  std::move(batch).run({}, [](bool) {});
}

/// Somebody has deleted a master in the belief that the other record stays, which we had just
/// removed. The reason stays on such a merge until it has been taken back, also over a crash.
void Merger::restore_the_orphaned() {
  state::Entries orphaned = state_.journal.with_master_deleted();
  if (orphaned.empty()) return;
  ++writes_;
  std::map<std::string, Tasks> by_profile;
  for (const state::Entry& merged : orphaned) {
    spdlog::warn("The master of merge {} was deleted meanwhile, so it is taken back", merged.id);
    if (!merged.is_in_effect()) continue;
    by_profile[merged.profile].push_back(undo_task(merged, {.trigger = "repair", .force = true}));
  }
  for (auto& [name, tasks] : by_profile)
    Batch(store_, state_, profiles_.named(name), hold_all_, std::move(tasks)).run({}, [](bool) {});
  for (const state::Entry& before : orphaned) {
    state::Entry merged = state_.journal.find(before.id).value();
    merged.note = {"", merged.is_in_effect()
                           ? "Its master was deleted meanwhile. Undo it to get the others back"
                           : "Its master was deleted meanwhile, so it was taken back"};
    state_.journal.update(merged);
  }
}

void Merger::watch_for_late_updates() {
  constexpr int kRestForEachLook = 10;  // So that watching takes a tenth of the store's time.
  const auto start = std::chrono::steady_clock::now();
  if (start < next_look_) return;
  if (repair_late_updates(store_, state_)) ++writes_;
  next_look_ = start + (std::chrono::steady_clock::now() - start) * kRestForEachLook;
}

}  // namespace reconciler::service
