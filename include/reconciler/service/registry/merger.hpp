#pragma once

#include <condition_variable>
#include <mutex>

#include "reconciler/service/registry/task.hpp"
#include "reconciler/state/state.hpp"
#include "reconciler/store/overlay.hpp"

namespace reconciler::service {

/// The one way to the store for merges and undos: a batch at a time, through the journal.
///
/// A batch is read, planned in order and journalled. Then its additions are written and read back,
/// with all that the plans rely on. That is journalled, and only then are its removals written and
/// read back. If that is cut short, by a crash or an exception, the next batch finishes it first.
class Merger {
 public:
  /// The right to run batches. Those who wait get it in the order in which they asked.
  class Turn {
   public:
    explicit Turn(Merger& merger);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

   private:
    Merger& merger_;
  };

  Merger(store::QuadStore& store, state::State& state, const merge::Profiles& profiles,
         bool hold_all);

  /// An entry for each task that had something to do. A task that the store refuses is `Failed`,
  /// and does not stop the others.
  /// `known` may hold part of the store, as it is now, to spare reading it. `on_writing` is called
  /// when the plans are made.
  state::Entries run(const Turn& turn, const merge::Profile& profile, Tasks tasks,
                     std::optional<merge::Snapshot> known = {},
                     const std::function<void()>& on_writing = {});
  /// The number of times that a batch has been about to write.
  uint64_t writes(const Turn& /*turn*/) const { return writes_; }
  /// The same without the writing: only `overlay` learns of the changes.
  state::Entries preview(const Turn& turn, const merge::Profile& profile, Tasks tasks,
                         store::Overlay& overlay);
  /// Finishes what was cut short, and repairs what other writers or late updates did to it,
  /// each under its own profile.
  void recover(const Turn& turn);

 private:
  void finish_pending();
  void restore_the_orphaned();
  void watch_for_late_updates();

  store::QuadStore& store_;
  state::State& state_;
  const merge::Profiles& profiles_;
  bool hold_all_;
  uint64_t writes_ = 0;
  std::chrono::steady_clock::time_point next_look_;

  std::mutex mutex_;
  std::condition_variable turn_ended_;
  uint64_t next_ticket_ = 0;
  uint64_t serving_ = 0;
};

}  // namespace reconciler::service
