#pragma once

#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include "gaps.hpp"
#include "reconciler/base/error.hpp"

namespace reconciler::sqlite {

inline constexpr int kBusyMilliseconds = 5000;

/// Before the first connection.
inline void configure_library() {
  [[maybe_unused]] static const bool kOnce = [] {
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);  // Or every allocation would take one lock.
    write_without_gaps();
    return true;
  }();
}

/// Runs `work`, turning SQLite's failures into ours.
template <class Work>
auto translating(const std::string& file, Work work) {
  try {
    return work();
  } catch (const SQLite::Exception& failure) {
    const int code = failure.getErrorCode();
    const bool passing = code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_BUSY;
    throw Error(passing ? Fault::Unavailable : Fault::System, "Cannot use {}: {}", file,
                failure.what());
  }
}

}  // namespace reconciler::sqlite
