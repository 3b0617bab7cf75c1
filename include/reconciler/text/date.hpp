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

/// As `parse_date`, and also the five-digit count of days that a spreadsheet leaves of a date.
std::optional<Date> parse_cell_date(std::string_view text, DateOrder order = DateOrder::DayFirst);

/// The order that a date such as "28/7/1968" shows. Most dates show none.
std::optional<DateOrder> order_shown_by(std::string_view text);

/// The order that most of the texts which show one have.
template <class Texts>
std::optional<DateOrder> evident_date_order(const Texts& texts) {
  int64_t lead = 0;
  for (const std::string_view text : texts) {
    if (const auto order = order_shown_by(text)) lead += order == DateOrder::DayFirst ? 1 : -1;
  }
  if (lead == 0) return std::nullopt;
  return lead > 0 ? DateOrder::DayFirst : DateOrder::MonthFirst;
}

struct Clock {
  double seconds = 0;  ///< From midnight.
  int offset = 0;      ///< In seconds, ahead of UTC.
};

/// Reads the "9:30", "09:30:15.5 PM" or "09:30:15+02:00" in `text`. Without one it is midnight.
Clock parse_clock(std::string_view text);

/// Microseconds from 1970 in UTC, for a date that exists with any time and zone after it. A time
/// without a zone counts as UTC, and a time without a date as one on 1 January 1970.
std::optional<int64_t> parse_moment(std::string_view text, DateOrder order = DateOrder::DayFirst);

/// 1 to 12 for a month's name or its first three or more letters, folded by `fold_words`.
std::optional<int> parse_month(std::string_view word);

}  // namespace reconciler::text
