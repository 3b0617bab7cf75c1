#include "reconciler/cron/pattern.hpp"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <ctime>
#include <iterator>
#include <sstream>
#include <vector>

#include "reconciler/base/error.hpp"

namespace reconciler::cron {
namespace {

using namespace std::chrono;

// Every zone's clock changes on a quarter of an hour, and by at most three hours.
using Quarters = duration<int64_t, std::ratio<900>>;
constexpr auto kLargestClockChange = hours(3);

struct Field {
  std::string_view label;
  int least;
  int most;
  std::vector<const char*> names;

  [[noreturn]] void refuse(std::string_view item, std::string_view problem) const {
    throw Error(Fault::WrongCall, "'{}' in the cron pattern's {} {}", item, label, problem);
  }

  int value(const std::string& text) const {
    const auto name = std::ranges::find_if(
        names, [&](auto known) { return strcasecmp(known, text.c_str()) == 0; });
    if (name != names.end()) return static_cast<int>(name - names.begin());
    const int number = whole_number(text);
    if (number < least || number > most) {
      refuse(text, fmt::format("is not a number from {} to {}", least, most));
    }
    return number;
  }

  /// One of `*`, `a` and `a-b`, each with an optional `/step`.
  void add_item(const std::string& item, std::bitset<60>& values) const {
    const size_t slash = item.find('/');
    const bool stepped = slash != std::string::npos;
    const int step = stepped ? whole_number(item.substr(slash + 1)) : 1;
    if (step < 1) refuse(item, "needs a step of 1 or more");

    const auto range = item.substr(0, slash);
    const size_t dash = range.find('-');
    const int first = range == "*" ? least : value(range.substr(0, dash));
    const int open_end = range == "*" || stepped ? most : first;
    const int last = dash == std::string::npos ? open_end : value(range.substr(dash + 1));
    if (last < first) refuse(item, "runs backwards");
    for (int64_t at = first; at <= last; at += step) values.set(at);
  }

  std::bitset<60> parse(const std::string& text) const {
    std::bitset<60> values;
    std::istringstream items(text + ",");
    for (std::string item; std::getline(items, item, ',');) add_item(item, values);
    return values;
  }

  /// Negative for anything else.
  static int whole_number(const std::string& text) {
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? number : -1;
  }
};

local_seconds wall_clock(sys_seconds moment) {
  const std::time_t time = moment.time_since_epoch().count();
  std::tm parts{};
  localtime_r(&time, &parts);
  return local_seconds(seconds(time + parts.tm_gmtoff));
}

/// Later than the clock shows at `moment` if it has just been set back.
local_seconds latest_shown(sys_seconds moment) {
  auto latest = wall_clock(moment);
  for (auto at = floor<Quarters>(moment); at > moment - kLargestClockChange; at -= Quarters(1)) {
    latest = std::max(latest, wall_clock(at - 1s));
  }
  return latest;
}

}  // namespace

Pattern Pattern::parse(std::string_view text) {
  std::istringstream stream{std::string(text)};
  std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
  if (words.size() == 5) words.insert(words.begin(), "0");
  if (words.size() != 6) {
    throw Error(Fault::WrongCall,
                "A cron pattern has 5 or 6 fields, as in '0 0 1 * * *', but this one has {}",
                words.size());
  }
  Pattern pattern;
  pattern.seconds_ = Field{"second", 0, 59}.parse(words[0]);
  pattern.minutes_ = Field{"minute", 0, 59}.parse(words[1]);
  pattern.hours_ = Field{"hour", 0, 23}.parse(words[2]);
  pattern.days_ = Field{"day", 1, 31}.parse(words[3]);
  const Field month{
      "month",
      0,
      11,
      {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}};
  pattern.months_ = month.parse(words[4]);
  const Field weekday{"weekday", 0, 6, {"sun", "mon", "tue", "wed", "thu", "fri", "sat"}};
  pattern.weekdays_ = weekday.parse(words[5]);

  // A leap year has every date, and each weekday in every month.
  for (local_days day{2000y / 1 / 1}; day < local_days{2001y / 1 / 1}; day += days(1)) {
    if (pattern.fits(day)) return pattern;
  }
  throw Error(Fault::WrongCall,
              "The cron pattern never fires: month '{}' has no day '{}' (January is 0)", words[4],
              words[3]);
}

sys_seconds Pattern::next_after(sys_seconds moment) const {
  const bool follows_clock = hours_.count() == 24;
  auto expected = (follows_clock ? wall_clock(moment) : latest_shown(moment)) + 1s;
  auto due = first_from(expected);
  // Within one quarter of an hour, the wall clock runs evenly.
  for (auto start = moment + 1s;;) {
    const auto length = floor<Quarters>(start) + Quarters(1) - start;
    const auto shown = wall_clock(start);
    if (follows_clock && shown != expected) due = first_from(shown);
    if (due < shown + length) return start + std::max(due - shown, 0s);
    start += length;
    expected = shown + length;
  }
}

bool Pattern::fits(local_days day) const {
  const year_month_day date(day);
  if (!months_[static_cast<unsigned>(date.month()) - 1]) return false;
  const bool by_date = days_[static_cast<unsigned>(date.day())];
  const bool by_weekday = weekdays_[weekday(day).c_encoding()];
  const bool both_restricted = days_.count() < 31 && weekdays_.count() < 7;
  return both_restricted ? by_date || by_weekday : by_date && by_weekday;
}

local_seconds Pattern::first_from(local_seconds start) const {
  for (auto at = start;;) {
    const auto day = floor<days>(at);
    const hh_mm_ss time(at - day);
    if (!fits(day)) {
      at = day + days(1);
    } else if (!hours_[time.hours().count()]) {
      at = floor<hours>(at) + 1h;
    } else if (!minutes_[time.minutes().count()]) {
      at = floor<minutes>(at) + 1min;
    } else if (!seconds_[time.seconds().count()]) {
      at += 1s;
    } else {
      return at;
    }
  }
}

}  // namespace reconciler::cron
