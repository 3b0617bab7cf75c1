#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "reconciler/state/state.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::service {

/// The way into the durable queue. Callers who come together share one commit, and none has to
/// count the queue, which takes as long as the queue is.
class DeltaIntake {
 public:
  explicit DeltaIntake(state::State& state) : state_(state) { recount(); }

  /// Returns once they are on disk.
  void add(const rdf::Terms& resources);
  /// As last counted, with those added since.
  int64_t waiting() const { return waiting_; }
  /// Counts the queue, for `waiting` and the metrics.
  void recount();

 private:
  struct Arrival {
    const rdf::Terms& resources;
    telemetry::Call call;
    std::promise<void> stored;
  };

  void store_arrivals();
  void set_waiting(int64_t count);

  state::State& state_;
  std::mutex storing_;
  std::mutex arrivals_mutex_;
  std::vector<Arrival> arrivals_;
  std::atomic<int64_t> waiting_ = 0;
};

}  // namespace reconciler::service
