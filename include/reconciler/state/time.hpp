#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace reconciler::state {

/// Milliseconds since 1970, or 0 for never.
using Time = int64_t;

inline constexpr Time kSecond = 1000;
inline constexpr Time kDay = 86'400 * kSecond;

inline Time now() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

/// As in "2027-01-02T08:30:00.250Z".
std::string iso_text(Time time);

}  // namespace reconciler::state
