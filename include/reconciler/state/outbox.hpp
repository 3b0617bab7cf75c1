#pragma once

#include "reconciler/state/state.hpp"

namespace reconciler::state {

/// The events of the single view's last edit. They commit with it, and reach the history and the
/// reviews, which are in another file, afterwards: exactly once, also after a crash.
class Outbox {
 public:
  explicit Outbox(sqlite::Database& database) : database_(database) {}

  /// Replaces what was there, which must have been delivered.
  void put(const Events& events);
  /// An `erase` strips the earlier events of its members, and is recorded without them.
  void deliver(State& state);

 private:
  sqlite::Database& database_;
};

}  // namespace reconciler::state
