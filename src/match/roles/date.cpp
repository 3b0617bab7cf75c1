#include <fmt/chrono.h>

#include "roles/parts/dates.hpp"
#include "roles/parts/placeholders.hpp"

namespace reconciler::match {
namespace {

/// Two events on one day are not the same, so a time is kept, in UTC.
std::string tidy_moment(std::string_view cell, const Reading& reading) {
  const auto date = text::parse_cell_date(cell, reading.date_order);
  if (!date) return tidy_words(cell);
  const text::Clock clock = text::parse_clock(cell);
  if (!date->exists() || date->day == 0 || (clock.seconds == 0 && clock.offset == 0))
    return date_digits(*date);
  const std::time_t moment =
      date->seconds_since_1970() + static_cast<int>(clock.seconds) - clock.offset;
  std::string digits = fmt::format("{:%Y%m%d %H%M%S}", fmt::gmtime(moment));
  if (digits.ends_with(" 000000")) digits.resize(digits.find(' '));
  return digits;
}

/// The next day or minute is another occasion, and no slip.
Level compare_moments(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  const Level level = compare_dates(a, b);
  if (level <= kVariant || level == kContained) return level;
  return level == kTypo || level == kLookalike ? kOtherDigit : kDifferent;
}

}  // namespace

constinit const RoleTraits kDateRole = {
    .name = "date",
    .header =
        {.words = "dt at on since until start end time timestamp death joined hired created "
                  "updated modified "
                  "registered founded opened closed died married issued published released expires",
         .stems = "date datum fecha"},
    .allows = [](const ValueSample& sample) { return sample.often(looks_like_date); },
    .shows = [](const ValueSample& sample) { return sample.mostly(looks_like_date); },
    .tidy = tidy_moment,
    .compare = compare_moments,
    .levels = {kVariant, kContained, kOtherDigit},
    .differs = 0.2,
    .collides = 0.002,
    .conflicts_for_things = {kOtherDigit, kDifferent},
};

}  // namespace reconciler::match
