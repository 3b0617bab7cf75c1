#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace reconciler::text {

/// A month or day that was not written is 0.
struct Date {
  int year = 0;
  int month = 0;
  int day = 0;

  /// Whether the calendar has it.
  bool exists() const;
  /// From 1970 to its first moment. It must exist.
  int64_t seconds_since_1970() const;
  auto operator<=>(const Date&) const = default;
};

/// How to read "03/04/1968". A number above 12 is the day, whatever the order.
enum class DateOrder { DayFirst, MonthFirst };

/// Reads "1968-07-28", "19680728", "28/7/1968", "7-28-68", "28 juli 1968", "July 28th, 1968",
/// "1968-07" or "1968", with month names in English, Dutch, French, German or Spanish. A time after
/// the date is ignored. A two-digit year is taken from 1930 to 2029.
/// Only the layout is checked, so a mistyped date keeps its parts: ask `exists`.
std::optional<Date> parse_date(std::string_view text, DateOrder order = DateOrder::DayFirst);

struct Clock {
  double seconds = 0;  ///< From midnight.
  int offset = 0;      ///< In seconds, ahead of UTC.
};

/// Reads the "9:30", "09:30:15.5 PM" or "09:30:15+02:00" in `text`. Without one it is midnight.
Clock parse_clock(std::string_view text);

/// 1 to 12 for a month's name or its first three or more letters, folded by `fold_words`.
std::optional<int> parse_month(std::string_view word);

}  // namespace reconciler::text
