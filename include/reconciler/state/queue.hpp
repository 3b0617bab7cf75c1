#pragma once

#include <optional>

#include "reconciler/rdf/term.hpp"
#include "reconciler/sqlite/database.hpp"
#include "reconciler/state/time.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::state {

/// A resource that a delta named, whose keys are still to be reconciled.
struct QueueItem {
  int64_t id = 0;
  rdf::Term resource;
  telemetry::Call call;
  int64_t attempts = 0;
  std::string key;  ///< Of the last failure, if known.
  std::string error;
};

/// The resources of a larger one wait behind those of all smaller ones.
inline constexpr int64_t kLargestEverydayDelta = 1000;

class Queue {
 public:
  explicit Queue(sqlite::Database& database) : database_(database) {}

  /// A resource that is queued already starts afresh under a new id, so that finishing the old item
  /// does not lose the new delta. Returns how many more are waiting now.
  int64_t add(const rdf::Terms& resources, const telemetry::Call& call);
  std::vector<QueueItem> due(int64_t limit);
  void finish(const QueueItem& item);
  /// Counts a failed attempt. Without a time to retry at, the item is set aside.
  void postpone(const QueueItem& item, std::optional<Time> retry);

  int64_t count_waiting();
  int64_t count_set_aside();
  std::vector<QueueItem> set_aside(int64_t after, int64_t limit);
  /// Returns how many were set aside.
  int64_t retry_all();
  void erase(std::string_view key, const rdf::Terms& resources);

 private:
  std::vector<QueueItem> select(std::string_view condition, const sqlite::Arguments& arguments);

  sqlite::Database& database_;
};

}  // namespace reconciler::state
