#include "reconciler/service/registry/delta_intake.hpp"

#include "reconciler/telemetry/metrics.hpp"

namespace reconciler::service {

void DeltaIntake::add(const rdf::Terms& resources) {
  std::promise<void> promise;
  std::future<void> stored = promise.get_future();
  {
    const std::lock_guard lock(arrivals_mutex_);
    arrivals_.push_back({resources, telemetry::current_call(), std::move(promise)});
  }
  {
    const std::lock_guard lock(storing_);
    if (stored.wait_for(std::chrono::seconds(0)) != std::future_status::ready) store_arrivals();
  }
  stored.get();
}

void DeltaIntake::store_arrivals() {
  std::vector<Arrival> arrivals;
  {
    const std::lock_guard lock(arrivals_mutex_);
    arrivals.swap(arrivals_);
  }
  try {
    int64_t growth = 0;
    state_.database.transaction([&] {
      for (const Arrival& arrival : arrivals) {
        growth += state_.queue.add(arrival.resources, arrival.call);
      }
    });
    set_waiting(waiting_ + growth);
  } catch (...) {
    for (Arrival& arrival : arrivals) arrival.stored.set_exception(std::current_exception());
    return;
  }
  for (Arrival& arrival : arrivals) arrival.stored.set_value();
}

void DeltaIntake::recount() {
  static const telemetry::Gauge kSetAside("reconciler_queue_set_aside", "Those that kept failing");
  const std::lock_guard lock(storing_);
  set_waiting(state_.queue.count_waiting());
  kSetAside.set(state_.queue.count_set_aside());
}

void DeltaIntake::set_waiting(int64_t count) {
  static const telemetry::Gauge kWaiting("reconciler_queue_depth",
                                         "Resources from deltas that wait");
  waiting_ = count;
  kWaiting.set(count);
}

}  // namespace reconciler::service
