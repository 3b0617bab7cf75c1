#pragma once

#include "reconciler/service/registry/delta_intake.hpp"
#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

class GroupFinder;
class Pace;

/// Works off the durable queue in batches. Being the one thread that never waits for a request, it
/// also finishes batches that were cut short, and applies the retention setting.
class DeltaWorker {
 public:
  explicit DeltaWorker(Registry& registry);
  ~DeltaWorker() { stop(); }

  /// Throws `Unavailable` if the queue is full. Large deltas get only half of it, so that they
  /// never keep the everyday ones out; one that is larger than that throws `TooLarge`.
  void require_room(int64_t resources);
  /// Returns once they are on disk.
  void enqueue(const rdf::Terms& resources);
  struct Backlog {
    int64_t waiting;
    int64_t set_aside;
    std::vector<state::QueueItem> items;  ///< A page of those that are set aside.
  };
  Backlog backlog(int64_t after, int64_t limit);
  /// Gives those that were set aside another round of attempts, and returns their number.
  int64_t retry_set_aside();
  /// Waits for the batch under way.
  void stop();

 private:
  void serve();
  void work_off(std::vector<state::QueueItem> items, std::vector<GroupFinder>& finders, Pace& pace);
  // These two return false if the service is stopping.
  bool merge_groups(std::vector<state::QueueItem>& items, GroupFinder& finder, Pace& pace);
  bool move_late_links(std::vector<state::QueueItem>& items, const merge::Profile& profile,
                       const Pace& pace);
  void settle(const std::vector<state::QueueItem>& items);
  void wake();
  /// Waits for a burst of deltas to end or to fill a round.
  void gather();
  /// Waits at most this long to be woken, and returns whether it was.
  bool await_waking(std::chrono::milliseconds time);
  /// Returns false once the service is stopping.
  bool pause(std::chrono::milliseconds time);

  Registry& registry_;
  DeltaIntake intake_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool woken_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace reconciler::service
