#include "read_ahead.hpp"

#include <future>

#include "reconciler/base/error.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::service {

state::Entries ReadAhead::run(const Merger::Turn& turn, const Tasks& tasks, const Tasks& upcoming) {
  merger_.recover(turn);
  const uint64_t writes_before = merger_.writes(turn);
  std::optional<merge::Snapshot> known;
  if (known_ && writes_known_ == writes_before) known.emplace(std::move(*known_));
  known_.reset();

  const auto read_upcoming = [&] {
    std::optional<merge::Snapshot> snapshot(profile_);
    try {
      read_for(upcoming, store_, *snapshot);
    } catch (const Error&) {
      snapshot.reset();  // The next batch will meet the failure itself, and knows what to do.
    }
    return snapshot;
  };
  std::future<std::optional<merge::Snapshot>> reading;
  state::Entries entries = merger_.run(turn, profile_, tasks, std::move(known), [&] {
    if (!reading.valid())
      reading = std::async(std::launch::async, telemetry::for_this_call(read_upcoming));
  });
  auto next = reading.get();

  writes_known_ = merger_.writes(turn);
  const bool as_planned =
      writes_known_ <= writes_before + 1 &&
      std::none_of(entries.begin(), entries.end(), [](const state::Entry& entry) {
        return entry.status == state::Status::Incomplete;
      });
  if (next && as_planned) {
    for (const state::Entry& entry : entries) next->apply(entry.plan.change);
    known_.emplace(std::move(*next));
  }
  return entries;
}

}  // namespace reconciler::service
