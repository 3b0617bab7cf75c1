#include "roles/parts/spelling.hpp"

#include <cmath>

#include "reconciler/text/distance.hpp"
#include "roles/parts/scripts.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

size_t characters(const Value& value) {
  return value.has_latin ? text::length(value.text()) : value.size;
}

/// Most values that differ have so few bigrams in common that their text need not be read.
bool are_far_apart(const Value& a, const Value& b) {
  const int shared = count_bits(a.bigrams & b.bigrams);
  const int by_chance = a.bigram_count * b.bigram_count / 64;
  const auto [fewer, more] = std::minmax(a.bigram_count, b.bigram_count);
  return more - shared > 3 && (shared - by_chance) * 4 <= fewer - by_chance;
}

/// A slip is much rarer than the value that it is a slip of.
Level one_edit_level(const Value& a, const Value& b) {
  constexpr uint32_t kEstablished = 20;
  const auto [fewer, more] = std::minmax(a.count, b.count);
  return fewer >= kEstablished && fewer * 10 > more ? kLookalike : kTypo;
}

/// The same word, its start, or a typo of it. Numbers must be equal.
bool is_same_word(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  if (a.empty() || is_digit(a[0]) || is_digit(b[0]) || is_digit(a.back())) return is_equal(a, b);
  if (is_equal(a, b.substr(0, a.size()))) return true;
  return a.size() >= 4 && b.size() - a.size() <= 1 && (a[0] == b[0] || a.back() == b.back()) &&
         text::typo_distance(a, b) <= 1;
}

Level compare_word_by_word(const Value& shorter, const Value& longer) {
  const Words few(shorter.text()), many(longer.text());
  uint32_t taken = 0;
  size_t found = 0, shared_bytes = 0;
  for (size_t i = 0; i < few.size(); ++i) {
    for (size_t j = 0; j < many.size(); ++j) {
      if ((taken >> j & 1) != 0 || !is_same_word(few[i], many[j])) continue;
      taken |= uint32_t{1} << j;
      shared_bytes += std::min(few[i].size(), many[j].size()) + 1;
      ++found;
      break;
    }
  }
  if (found == few.size()) return found == many.size() ? kVariant : kContained;
  const double share = 2.0 * static_cast<double>(shared_bytes) / (shorter.size + longer.size + 2);
  if (share < 0.35) return kDifferent;
  return share >= 0.65 ? kSimilar : kFaint;
}

/// A character is a syllable, so another one is seldom a slip.
Level compare_syllables(std::string_view shorter, std::string_view longer) {
  if (longer.find(shorter) != std::string_view::npos && text::length(shorter) > 1)
    return kContained;
  const double alike = text::indel_similarity(shorter, longer);
  // Korean is counted in letters, of which a given name has up to six.
  if (alike < 0.6 || (text::length(longer) <= 6 && alike < 0.9 && text::length(shorter) > 3))
    return kDifferent;
  return alike > 0.85 ? kLookalike : kSimilar;
}

bool has_own_number(const Words& words, const Words& others) {
  for (size_t i = 0; i < words.size(); ++i) {
    if (!is_digit(words[i][0]) && !is_digit(words[i].back())) continue;
    size_t j = 0;
    while (j < others.size() && !is_equal(words[i], others[j])) ++j;
    if (j == others.size()) return true;
  }
  return false;
}

}  // namespace

size_t edits_within(const Value& a, const Value& b, size_t most) {
  // One edit of a one-byte character removes at most three bigrams.
  const int lost = std::max(a.bigram_count, b.bigram_count) - count_bits(a.bigrams & b.bigrams);
  const size_t least = std::max<size_t>((lost + 2) / 3, std::abs(a.size - b.size));
  if (least > most && !a.has_latin && !b.has_latin) return most + 1;
  return text::typo_distance(a.text(), b.text());
}

Level compare_spellings(const Value& a, const Value& b) {
  if (a.hash == b.hash) return kSame;
  if (are_in_two_scripts(a, b)) return compare_across_scripts(a, b);
  if (are_far_apart(a, b)) return kDifferent;
  const bool a_is_shorter = std::pair(a.size, a.hash) < std::pair(b.size, b.hash);
  const Value &shorter = a_is_shorter ? a : b, &longer = a_is_shorter ? b : a;
  const std::string_view x = shorter.text(), y = longer.text();
  if (shorter.has_latin && is_syllabic(x)) return compare_syllables(x, y);
  const size_t length = characters(longer);
  if (characters(shorter) == 1) return y.starts_with(x) && !is_digit(x[0]) ? kInitial : kDifferent;
  if (length <= 2) return kDifferent;

  const size_t few = length < 5 ? 1 : std::max<size_t>(2, length / 6), several = length * 2 / 5;
  const size_t edits = edits_within(a, b, std::max(few, several));
  if (edits == 1) return one_edit_level(a, b);
  const size_t shared_start = std::ranges::mismatch(x, y).in1 - x.begin();
  if (shared_start == x.size()) return kContained;
  if (edits <= few) return kTypos;
  const Level by_words =
      a.has_spaces || b.has_spaces ? compare_word_by_word(shorter, longer) : kDifferent;
  if (by_words < kSimilar) return by_words;
  if (edits <= several) return kSimilar;
  if (by_words != kDifferent) return by_words;
  const size_t start_length = shared_start * length / y.size();
  return start_length >= std::max<size_t>(3, characters(shorter) / 2) ? kFaint : kDifferent;
}

bool is_strayed(const Value& a, const Value& b) {
  if (a.size < 2 || b.size < 2) return false;
  if (a.hash == b.hash) return true;
  if (are_in_two_scripts(a, b)) return compare_across_scripts(a, b) == kSounds;
  // Long names are cut up in several ways: Juan / Carlos García / López.
  if (b.has_spaces && !a.has_spaces && is_among(a.text(), b.text())) return true;
  return characters(a) >= 5 && characters(b) >= 5 && edits_within(a, b, 1) == 1;
}

bool differ_in_a_letter(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  const size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  return (at == 0 || a[at - 1] == ' ') &&
         (at + 1 == a.size() || (a[at + 1] == ' ' && b[at + 1] == ' '));
}

Level minding_numbers(Level level, const Value& a, const Value& b) {
  if (level == kSame || level == kDifferent || !a.has_figures || !b.has_figures) return level;
  const Words x(a.text()), y(b.text());
  if (!has_own_number(x, y) || !has_own_number(y, x)) return level;
  return level == kTypo || level == kLookalike ? kOtherDigit : kOtherNumber;
}

}  // namespace reconciler::match
