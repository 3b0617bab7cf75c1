#pragma once

#include "reconciler/service/registry/merger.hpp"

namespace reconciler::service {

/// Runs batches, and reads for the next while one is being written: insertions must go one at a
/// time, which leaves the store's other cores idle. What was read is brought up to date with the
/// batch's changes, and dropped if anything else has written since.
class ReadAhead {
 public:
  ReadAhead(Merger& merger, store::QuadSource& store, const merge::Profile& profile)
      : merger_(merger), store_(store), profile_(profile) {}

  state::Entries run(const Merger::Turn& turn, const Tasks& tasks, const Tasks& upcoming);
  void forget() { known_.reset(); }

 private:
  Merger& merger_;
  store::QuadSource& store_;
  const merge::Profile& profile_;
  std::optional<merge::Snapshot> known_;
  uint64_t writes_known_ = 0;
};

}  // namespace reconciler::service
