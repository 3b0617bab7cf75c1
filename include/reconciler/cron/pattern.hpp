#pragma once

#include <bitset>
#include <chrono>
#include <string_view>

namespace reconciler::cron {

/// A pattern in the dialect of npm's `cron` 1.8: second (may be left out, for 0), minute, hour,
/// day, month (0 to 11) and weekday (0 to 6, from Sunday). Where both day and weekday are
/// restricted, either is enough.
class Pattern {
 public:
  /// Throws `Fault::WrongCall` naming the field at fault, also for a date that never comes.
  static Pattern parse(std::string_view text);

  /// The first time after `moment`, in the local time zone. A time that a clock change skips comes
  /// right after the change, and one that it repeats comes once. A pattern for every hour just
  /// follows the clock.
  std::chrono::sys_seconds next_after(std::chrono::sys_seconds moment) const;

 private:
  using Values = std::bitset<60>;

  Pattern() = default;
  bool fits(std::chrono::local_days day) const;
  std::chrono::local_seconds first_from(std::chrono::local_seconds start) const;

  Values seconds_, minutes_, hours_, days_, months_, weekdays_;
};

}  // namespace reconciler::cron
