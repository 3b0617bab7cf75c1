#include "reconciler/text/date.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "reconciler/text/fold.hpp"

namespace reconciler::text {
namespace {

constexpr size_t kLongestDate = 64;
constexpr int kFirstShortYear = 1930;

constexpr std::array<std::array<std::string_view, 5>, 12> kMonthNames = {{
    {"january", "januari", "janvier", "januar", "enero"},
    {"february", "februari", "fevrier", "februar", "febrero"},
    {"march", "maart", "mars", "marz", "marzo"},
    {"april", "april", "avril", "april", "abril"},
    {"may", "mei", "mai", "mai", "mayo"},
    {"june", "juni", "juin", "juni", "junio"},
    {"july", "juli", "juillet", "juli", "julio"},
    {"august", "augustus", "aout", "august", "agosto"},
    {"september", "september", "septembre", "september", "septiembre"},
    {"october", "oktober", "octobre", "oktober", "octubre"},
    {"november", "november", "novembre", "november", "noviembre"},
    {"december", "december", "decembre", "dezember", "diciembre"},
}};

/// Words that stand in a date and say nothing, "t" being the one before an ISO time.
constexpr std::array<std::string_view, 10> kFillers = {"st", "nd", "rd",  "th", "er",
                                                       "of", "de", "del", "t",  "z"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

int number(std::string_view digits) {
  int value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

std::string_view without_time(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return text;
  return text.substr(0, text.find_last_not_of("0123456789", colon - 1));
}

struct DateWords {
  std::vector<std::string_view> numbers;
  int month = 0;
};

std::optional<DateWords> split_date(std::string_view folded) {
  DateWords words;
  while (!folded.empty()) {
    const bool digits = is_digit(folded.front());
    const auto end =
        std::ranges::find_if(folded, [&](char c) { return c == ' ' || is_digit(c) != digits; });
    const std::string_view word(folded.begin(), end);
    folded.remove_prefix(word.size() + (end != folded.end() && *end == ' '));
    if (digits) {
      words.numbers.push_back(word);
    } else if (const auto month = parse_month(word); month && words.month == 0) {
      words.month = *month;
    } else if (std::ranges::find(kFillers, word) == kFillers.end()) {
      return std::nullopt;
    }
  }
  return words;
}

std::optional<Date> from_parts(std::string_view year, int month, std::string_view day) {
  if (day.size() > 2 || (year.size() != 2 && year.size() != 4)) return std::nullopt;
  int full_year = number(year);
  if (year.size() == 2) full_year = kFirstShortYear + (full_year + 2000 - kFirstShortYear) % 100;
  return Date{full_year, month, number(day)};
}

std::optional<Date> from_three(std::string_view a, std::string_view b, std::string_view c,
                               DateOrder order) {
  if (b.size() > 2) return std::nullopt;
  if (a.size() == 4) return from_parts(a, number(b), c);
  if (a.size() > 2) return std::nullopt;
  const bool month_first = order == DateOrder::MonthFirst ? number(a) <= 12 || number(b) > 12
                                                          : number(a) <= 12 && number(b) > 12;
  return month_first ? from_parts(c, number(a), b) : from_parts(c, number(b), a);
}

std::optional<Date> from_run(std::string_view run, DateOrder order) {
  if (run.size() == 4) return Date{number(run)};
  if (run.size() != 8) return std::nullopt;
  const auto year_first = from_three(run.substr(0, 4), run.substr(4, 2), run.substr(6), order);
  const auto year_last = from_three(run.substr(0, 2), run.substr(2, 2), run.substr(4), order);
  const auto recent = [](const std::optional<Date>& date) {
    return date && date->exists() && date->year >= 1800 && date->year < 2100;
  };
  return !recent(year_first) && recent(year_last) ? year_last : year_first;
}

}  // namespace

bool Date::exists() const {
  if (month < 0 || month > 12 || day < 0 || day > 31) return false;
  return day == 0 || (std::chrono::year(year) / month / day).ok();
}

std::optional<int> parse_month(std::string_view word) {
  if (word == "mrt") return 3;
  if (word.size() < 3) return std::nullopt;
  for (size_t i = 0; i < kMonthNames.size(); ++i) {
    for (const auto name : kMonthNames[i]) {
      if (name.starts_with(word)) return static_cast<int>(i) + 1;
    }
  }
  return std::nullopt;
}

int64_t Date::seconds_since_1970() const {
  const std::chrono::sys_days start =
      std::chrono::year(year) / std::max(month, 1) / std::max(day, 1);
  return std::chrono::sys_seconds(start).time_since_epoch().count();
}

Clock parse_clock(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return {};
  const std::string clock =
      fold(text.substr(text.find_last_not_of("0123456789", colon - 1) + 1), {.letter_case = true});
  int hours = 0;
  int minutes = 0;
  double seconds = 0;
  std::sscanf(clock.c_str(), "%2d:%2d:%lf", &hours, &minutes, &seconds);
  if (!(seconds >= 0 && seconds < 100)) seconds = 0;
  const auto says = [&](const std::string& half) {
    return clock.ends_with(half) || clock.find(half + ' ') != std::string::npos;
  };
  if (says("am")) hours %= 12;
  if (says("pm")) hours = hours % 12 + 12;
  Clock read{(hours * 60 + minutes) * 60 + seconds};
  if (const size_t sign = clock.find_first_of("+-"); sign != std::string::npos) {
    std::string offset = clock.substr(sign + 1);
    std::erase(offset, ':');
    hours = minutes = 0;
    std::sscanf(offset.c_str(), "%2d%2d", &hours, &minutes);
    read.offset = (clock[sign] == '+' ? 60 : -60) * (hours * 60 + minutes);
  }
  return read;
}

std::optional<Date> parse_date(std::string_view text, DateOrder order) {
  if (text.size() > kLongestDate) return std::nullopt;
  const std::string folded = fold_words(without_time(text));
  const auto words = split_date(folded);
  if (!words || words->numbers.empty()) return std::nullopt;
  const auto& n = words->numbers;
  if (words->month != 0) {
    if (n.size() == 1 && n[0].size() == 4) return Date{number(n[0]), words->month};
    if (n.size() != 2) return std::nullopt;
    return n[0].size() == 4 ? from_parts(n[0], words->month, n[1])
                            : from_parts(n[1], words->month, n[0]);
  }
  if (n.size() == 1) return from_run(n[0], order);
  if (n.size() == 3) return from_three(n[0], n[1], n[2], order);
  if (n.size() == 2 && n[0].size() == 4 && n[1].size() <= 2)
    return Date{number(n[0]), number(n[1])};
  if (n.size() == 2 && n[1].size() == 4 && n[0].size() <= 2)
    return Date{number(n[1]), number(n[0])};
  return std::nullopt;
}

std::optional<Date> parse_cell_date(std::string_view text, DateOrder order) {
  using namespace std::chrono;
  if (text.size() != 5 || !std::ranges::all_of(text, is_digit)) return parse_date(text, order);
  const year_month_day date = sys_days(1899y / December / 30) + days(number(text));
  return Date{int{date.year()}, static_cast<int>(unsigned{date.month()}),
              static_cast<int>(unsigned{date.day()})};
}

std::optional<DateOrder> order_shown_by(std::string_view text) {
  for (const DateOrder order : {DateOrder::DayFirst, DateOrder::MonthFirst}) {
    const size_t digits = text.find_first_not_of("0123456789");
    if (digits == 0 || digits > 2) break;
    const size_t next = text.find_first_not_of("-/. ", digits);
    if (next == std::string_view::npos || !is_digit(text[next])) break;
    if (number(text.substr(0, digits)) > 12) return order;
    text.remove_prefix(next);
  }
  return std::nullopt;
}

std::optional<int64_t> parse_moment(std::string_view text, DateOrder order) {
  constexpr int64_t kMicroseconds = 1'000'000;
  const Clock clock = parse_clock(text);
  const int64_t time = std::llround((clock.seconds - clock.offset) * kMicroseconds);
  const bool is_time_alone =
      text.find(':') <= 2 && text.find_first_not_of("0123456789:. AMPamp") == std::string::npos;
  if (is_time_alone) return time;
  const auto date = parse_cell_date(text, order);
  if (!date || !date->exists()) return std::nullopt;
  return date->seconds_since_1970() * kMicroseconds + time;
}

}  // namespace reconciler::text
