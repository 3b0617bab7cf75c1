#pragma once

#include "reconciler/service/registry/task.hpp"
#include "reconciler/state/state.hpp"
#include "reconciler/store/overlay.hpp"
#include "verified_write.hpp"

namespace reconciler::service {

/// The reason on a merge that has to be taken back, since its master was deleted under it.
inline constexpr std::string_view kMasterDeleted = "master-deleted";

/// One batch on its way, in rounds. Nothing of a group is removed before its additions, and all
/// that its plan relies on, have been read back. Where that fails, the group goes into another
/// round, with the groups whose plans may count on it.
class Batch {
 public:
  /// `cut_short` are entries that had begun to add, and that `tasks` plan again.
  Batch(store::QuadStore& store, state::State& state, const merge::Profile& profile, bool hold_all,
        Tasks tasks, state::Entries cut_short = {});

  state::Entries preview(store::Overlay& overlay) &&;
  /// `on_writing` is called in each round, once its plans are made, with whether there is
  /// anything to write.
  state::Entries run(std::optional<merge::Snapshot> known,
                     const std::function<void(bool)>& on_writing) &&;
  /// Writes the removals of entries whose additions are in place, and closes them in the journal.
  void finish(state::Entries& entries);

 private:
  void fail(const Task& task, const std::string& message);
  void plan(store::QuadSource& source, merge::Snapshot snapshot);
  void plan_one(merge::Snapshot& snapshot, Task task);
  void replace_begun();
  state::Entries add();
  std::vector<bool> entangled_with(std::vector<bool> stopped) const;
  void record_unwritten();

  store::QuadStore& store_;
  state::State& state_;
  const merge::Profile& profile_;
  bool hold_all_;
  VerifiedWriter writer_{store_, state_.doubts};
  int round_ = 1;

  Tasks tasks_;                     ///< To be planned; after that, one for each planned entry.
  state::Entries planned_;          ///< To be written.
  std::vector<rdf::Quads> relied_;  ///< For each of those.
  state::Entries begun_;            ///< Journalled, with some of their additions written.
  state::Entries unwritten_;        ///< Held, rejected or failed.
  state::Entries results_;
};

}  // namespace reconciler::service
