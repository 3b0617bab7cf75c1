#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "reconciler/cron/schedule.hpp"
#include "reconciler/table/writing.hpp"

namespace reconciler::service {

/// Results kept for a day under unguessable names, in a folder that only our user can open.
/// They outlast a restart. Safe to share between threads.
class Downloads {
 public:
  static constexpr std::chrono::hours kLifetime{24};

  Downloads(std::filesystem::path folder, uint64_t most_bytes);

  /// Stores what `write` gives to its sink, and returns the name. When the folder is full this
  /// throws `Unavailable`: a link that was handed out is never given up early.
  std::string add(std::string_view extension, const std::function<void(const table::Sink&)>& write);
  /// Throws `NotFound` for a name that is unknown or has expired.
  std::filesystem::path find(std::string_view name) const;

 private:
  void delete_expired();

  std::filesystem::path folder_;
  uint64_t most_bytes_;
  std::atomic<uint64_t> used_bytes_ = 0;
  std::optional<cron::Schedule> janitor_;
};

}  // namespace reconciler::service
