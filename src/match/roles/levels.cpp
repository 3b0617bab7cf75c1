#include "roles/levels.hpp"

#include <charconv>
#include <cmath>

#include "reconciler/text/distance.hpp"
#include "roles/parts/figures.hpp"
#include "schema/fields.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// The least that the number of edits can be, as one edit removes at most three bigrams.
size_t least_edits(const Value& a, const Value& b) {
  const int lost = std::max(a.bigram_count, b.bigram_count) - count_bits(a.bigrams & b.bigrams);
  return std::max<size_t>((lost + 2) / 3, std::abs(a.size - b.size));
}

/// Most values that differ have so few bigrams in common that their text need not be read.
bool are_far_apart(const Value& a, const Value& b) {
  const int shared = count_bits(a.bigrams & b.bigrams);
  const int by_chance = a.bigram_count * b.bigram_count / 64;
  const auto [fewer, more] = std::minmax(a.bigram_count, b.bigram_count);
  return more - shared > 3 && (shared - by_chance) * 4 <= fewer - by_chance;
}

/// The number of edits, or more than `most`.
size_t edits_within(const Value& a, const Value& b, size_t most) {
  return least_edits(a, b) > most ? most + 1 : text::typo_distance(a.text(), b.text());
}

Level one_edit_level(const Value& a, const Value& b) {
  constexpr uint32_t kEstablished = 20;
  const auto [fewer, more] = std::minmax(a.count, b.count);
  return fewer >= kEstablished && fewer * 10 > more ? kLookalike : kTypo;
}

bool share_nickname(const Value& a, const Value& b, const Nicknames& nicknames) {
  if (!a.has_nicknames || !b.has_nicknames) return false;
  const auto& groups = *nicknames.groups_of(a.hash);
  return std::ranges::find_first_of(groups, *nicknames.groups_of(b.hash)) != groups.end();
}

/// The same word, its start, or a typo of it. Numbers must be equal.
bool is_same_word(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  if (a.empty() || is_digit(a[0]) || is_digit(b[0]) || is_digit(a.back())) return is_equal(a, b);
  if (is_equal(a, b.substr(0, a.size()))) return true;
  return a.size() >= 4 && b.size() - a.size() <= 1 && (a[0] == b[0] || a.back() == b.back()) &&
         text::typo_distance(a, b) <= 1;
}

bool has_number(const Words& words, uint32_t among) {
  for (size_t i = 0; i < words.size(); ++i) {
    if ((among >> i & 1) != 0 && count_digits(words[i]) > 0) return true;
  }
  return false;
}

Level compare_words(const Value& shorter, const Value& longer) {
  const Words few(shorter.text()), many(longer.text());
  uint32_t taken = 0;
  size_t found = 0, shared_bytes = 0;
  uint32_t placed = 0;
  for (size_t i = 0; i < few.size(); ++i) {
    for (size_t j = 0; j < many.size(); ++j) {
      if ((taken >> j & 1) != 0 || !is_same_word(few[i], many[j])) continue;
      taken |= uint32_t{1} << j;
      placed |= uint32_t{1} << i;
      shared_bytes += std::min(few[i].size(), many[j].size()) + 1;
      ++found;
      break;
    }
  }
  if (found == few.size()) return found == many.size() ? kVariant : kContained;
  const double share = 2.0 * static_cast<double>(shared_bytes) / (shorter.size + longer.size + 2);
  if (share < 0.35) return kDifferent;
  if (has_number(few, ~placed) && has_number(many, ~taken)) return kOtherNumber;
  return share >= 0.65 ? kSimilar : kFaint;
}

Level compare_texts(const Value& a, const Value& b) {
  const bool a_is_shorter = std::pair(a.size, a.hash) < std::pair(b.size, b.hash);
  const Value &shorter = a_is_shorter ? a : b, &longer = a_is_shorter ? b : a;
  const std::string_view x = shorter.text(), y = longer.text();
  if (x.size() == 1) return x[0] == y[0] && !is_digit(x[0]) ? kInitial : kDifferent;
  if (y.size() <= 2) return kDifferent;

  const size_t few = y.size() < 5 ? 1 : std::max<size_t>(2, y.size() / 6);
  const size_t several = y.size() * 2 / 5;
  const size_t edits = edits_within(a, b, std::max(few, several));
  if (edits == 1) return one_edit_level(a, b);
  const size_t shared_start = std::ranges::mismatch(x, y).in1 - x.begin();
  if (shared_start == x.size()) return kContained;
  const Level by_words = a.has_words || b.has_words ? compare_words(shorter, longer) : kDifferent;
  if (by_words == kOtherNumber) return by_words;
  if (edits <= few) return kTypos;
  if (by_words < kSimilar) return by_words;
  if (edits <= several) return kSimilar;
  if (by_words != kDifferent) return by_words;
  return shared_start >= std::max<size_t>(3, x.size() / 2) ? kFaint : kDifferent;
}

text::Date date_of(std::string_view digits) {
  const auto two = [&](size_t at) { return (digits[at] - '0') * 10 + digits[at + 1] - '0'; };
  return {two(0) * 100 + two(2), two(4), two(6)};
}

/// Whether `vague` is `exact` with parts left out. The first of January often means only a year.
bool is_vaguer(text::Date vague, text::Date exact) {
  if (vague.month == 1 && vague.day == 1) return vague.year == exact.year;
  const auto fits = [](int part, int other) { return part == 0 || part == other; };
  return fits(vague.year, exact.year) && fits(vague.month, exact.month) &&
         fits(vague.day, exact.day);
}

Level compare_dates(const Value& a, const Value& b) {
  const text::Date x = date_of(a.text()), y = date_of(b.text());
  if (x.year == y.year && x.month == y.day && x.day == y.month) return kVariant;
  size_t changed = 0;
  for (size_t i = 0; i < a.size; ++i) changed += a.data[i] != b.data[i];
  if (changed == 1 || (changed == 2 && text::typo_distance(a.text(), b.text()) == 1)) return kTypo;
  if (is_vaguer(x, y) || is_vaguer(y, x)) return kContained;
  const int equal_parts = (x.year == y.year) + (x.month == y.month) + (x.day == y.day);
  if (equal_parts == 2) return kTypos;
  if (changed == 2) return kSimilar;
  // Each part off by a little, as when a date is remembered or worked out from an age.
  const int days = std::abs((x.month - y.month) * 61 / 2 + x.day - y.day);
  const bool near = std::min(days, 366 - days) <= 35 && std::abs(x.year - y.year) <= 1;
  return near ? kFaint : kDifferent;
}

Level compare_numbers(const Value& a, const Value& b) {
  double x = 0, y = 0;
  if (std::from_chars(a.data, a.data + a.size, x).ec != std::errc() ||
      std::from_chars(b.data, b.data + b.size, y).ec != std::errc()) {
    return compare_texts(a, b);
  }
  const double gap = std::abs(x - y) / std::max(std::abs(x), std::abs(y));
  if (gap <= 1e-4) return kVariant;
  if (gap <= 0.005) return kTypos;
  if (gap <= 0.05) return kSimilar;
  return gap <= 0.25 ? kFaint : kDifferent;
}

/// Many people share a provider, so beyond a few typos only the mailbox counts.
Level compare_emails(const Value& a, const Value& b) {
  const auto mailbox = [](const Value& value) {
    return value.text().substr(0, value.text().find('@'));
  };
  const size_t edits = edits_within(a, b, 4);
  if (edits == 1) return kTypo;
  if (edits == 2) return kTypos;
  if (is_equal(mailbox(a), mailbox(b))) return kContained;
  return edits <= 4 ? kSimilar : kDifferent;
}

/// "Galaxy S22" is no misspelling of "Galaxy S23", unless the file shows that digits slip.
Level minding_figures(Level level, const Value& a, const Value& b, Role role) {
  constexpr size_t kShortNumber = 4;
  if (!a.has_figures && !b.has_figures) return level;
  if (level == kDifferent && std::max(a.size, b.size) > kShortNumber) return level;
  const bool signs_count = role == Role::Name || role == Role::Text;
  if (!have_other_numbers(a.text(), b.text()) &&
      !(signs_count && have_other_signs(a.text(), b.text()))) {
    return level;
  }
  return level == kTypo || level == kLookalike ? kOtherDigit : kOtherNumber;
}

}  // namespace

Level compare_values(const Value& a, const Value& b, Role role, const Nicknames& nicknames) {
  if (a.hash == b.hash) return kSame;
  if (is_date(role) && a.size == 8 && b.size == 8) {
    const Level level = compare_dates(a, b);
    return role == Role::Date && level == kTypo ? kOtherDigit : level;
  }
  if (role == Role::Number) return compare_numbers(a, b);
  if (role == Role::Gender) return kDifferent;
  if (role != Role::FamilyName && share_nickname(a, b, nicknames)) return kVariant;
  if (are_far_apart(a, b)) {
    return role == Role::Text ? minding_figures(kDifferent, a, b, role) : kDifferent;
  }
  const Level level = role == Role::Email ? compare_emails(a, b) : compare_texts(a, b);
  // Codes are handed out in series, so a common start makes them no more alike.
  if (role == Role::Identifier)
    return level <= kLookalike || level == kContained ? level : kDifferent;
  if (role == Role::Phone) return level < kSimilar ? level : kDifferent;
  return role == Role::Postcode ? level : minding_figures(level, a, b, role);
}

bool is_strayed(const Value& a, const Value& b) {
  if (a.size < 3 || b.size < 3) return false;
  return a.hash == b.hash || (a.size >= 5 && b.size >= 5 && edits_within(a, b, 1) == 1);
}

std::string_view name_of(Level level) {
  constexpr std::array<std::string_view, kLevels + 1> kNames = {
      "same",         "variant",   "typo",           "lookalike", "typos",           "initial",
      "contained",    "swapped",   "in other field", "similar",   "faintly similar", "other digit",
      "other number", "different", "missing"};
  return kNames[level];
}

}  // namespace reconciler::match
