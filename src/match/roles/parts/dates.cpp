#include "roles/parts/dates.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "reconciler/table/layout.hpp"
#include "reconciler/text/distance.hpp"
#include "reconciler/text/fold.hpp"
#include "roles/parts/spelling.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

constexpr size_t kDateDigits = 8;
constexpr int kGeneration = 15;  // In years.

text::Date date_of(std::string_view digits) {
  const auto two = [&](size_t at) { return (digits[at] - '0') * 10 + digits[at + 1] - '0'; };
  return {two(0) * 100 + two(2), two(4), two(6)};
}

size_t changed_digits(std::string_view a, std::string_view b) {
  size_t changed = 0;
  for (size_t i = 0; i < kDateDigits; ++i) changed += a[i] != b[i];
  return changed;
}

bool is_one_slip(std::string_view a, std::string_view b) {
  const size_t changed = changed_digits(a, b);
  return changed == 1 || (changed == 2 && text::typo_distance(a, b) == 1);
}

/// Whether `a` is a slip of `b` with its day and month swapped.
bool is_swap_and_slip(std::string_view a, std::string_view b) {
  const std::array swapped = {b[0], b[1], b[2], b[3], b[6], b[7], b[4], b[5]};
  return date_of(b).day <= 12 && is_one_slip(a, {swapped.data(), swapped.size()});
}

/// Whether `vague` is `exact` with parts left out. The first of January often means only a year.
bool is_vaguer(text::Date vague, text::Date exact) {
  if (vague.month == 1 && vague.day == 1) return vague.year == exact.year;
  const auto fits = [](int part, int other) { return part == 0 || part == other; };
  return fits(vague.year, exact.year) && fits(vague.month, exact.month) &&
         fits(vague.day, exact.day);
}

}  // namespace

std::string date_digits(text::Date date) {
  const bool filler = date == text::Date{} || date.year == 1 || date.year >= 9999 ||
                      date == text::Date{1900, 1, 1} || date == text::Date{1899, 12, 30};
  return filler ? "" : fmt::format("{:04}{:02}{:02}", date.year, date.month, date.day);
}

std::string tidy_split_date(std::string_view year, std::string_view month, std::string_view day) {
  const auto part = [](std::string_view cell, int limit) {
    cell = table::trimmed(cell);
    int number = 0;
    std::from_chars(cell.data(), cell.data() + cell.size(), number);
    return number > 0 && number < limit ? number : 0;
  };
  return date_digits({part(year, 9999),
                      text::parse_month(text::fold_letters(month)).value_or(part(month, 99)),
                      part(day, 99)});
}

Level compare_dates(const Value& a, const Value& b) {
  if (a.hash == b.hash) return kSame;
  if (a.size != kDateDigits || b.size != kDateDigits) return compare_spellings(a, b);
  const text::Date x = date_of(a.text()), y = date_of(b.text());
  if (x.month + y.month == 0) return std::abs(x.year - y.year) == 1 ? kFaint : kDifferent;
  if (x.year == y.year && x.month == y.day && x.day == y.month) return kVariant;
  if (is_one_slip(a.text(), b.text())) return kTypo;
  if (is_vaguer(x, y) || is_vaguer(y, x)) return kContained;
  const int equal_parts = (x.year == y.year) + (x.month == y.month) + (x.day == y.day);
  if (equal_parts == 2) return kTypos;
  if (changed_digits(a.text(), b.text()) == 2 || is_swap_and_slip(a.text(), b.text()) ||
      is_swap_and_slip(b.text(), a.text()))
    return kSimilar;
  // Each part off by a little, as when a date is remembered or worked out from an age.
  const int days = std::abs((x.month - y.month) * 61 / 2 + x.day - y.day);
  const bool near = std::min(days, 366 - days) <= 35 && std::abs(x.year - y.year) <= 1;
  if (near) return kFaint;
  return std::abs(x.year - y.year) < kGeneration ? kOtherNumber : kDifferent;
}

bool looks_like_date(std::string_view cell) {
  const auto date = text::parse_date(cell);
  return date && date->day != 0 && date->exists() && date->year >= 1000 && date->year < 2200;
}

bool holds_dates(const ValueSample& sample) {
  return sample.often(
      [](std::string_view cell) { return text::parse_cell_date(cell).has_value(); });
}

}  // namespace reconciler::match
