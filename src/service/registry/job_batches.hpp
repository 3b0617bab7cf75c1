#pragma once

#include "read_ahead.hpp"
#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

/// Sizes batches to take about two seconds, which is then as long as anyone waits for a turn.
/// Large batches are quicker, but the outcome never depends on their size.
class Pace {
 public:
  size_t batch_size() const { return size_; }
  void note(size_t tasks, std::chrono::duration<double> taken, const state::Entries& entries = {});

 private:
  static constexpr size_t kFewest = 16;

  size_t size_ = kFewest;
  double quickest_ = std::numeric_limits<double>::infinity();
};

/// Runs the batches of one job, through outages.
class JobBatches {
 public:
  enum class Mode { Write, DryRun, Check };  ///< A check keeps only the failures in the journal.

  JobBatches(Registry& registry, JobRun& run, merge::Profile profile, Mode mode);

  size_t batch_size() const { return pace_.batch_size(); }
  /// For the batches from now on.
  void use(merge::Profile profile) {
    read_ahead_.forget();
    profile_ = std::move(profile);
  }
  /// `upcoming` is a guess at the next batch.
  state::Entries run(const Tasks& tasks, const Tasks& upcoming = {});

 private:
  state::Entries attempt(const Tasks& tasks, const Tasks& upcoming);

  Registry& registry_;
  JobRun& run_;
  merge::Profile profile_;
  Mode mode_;
  store::Overlay overlay_;
  ReadAhead read_ahead_{registry_.merger, registry_.store, profile_};
  Pace pace_;
};

}  // namespace reconciler::service
