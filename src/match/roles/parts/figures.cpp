#include "roles/parts/figures.hpp"

#include <algorithm>
#include <cctype>

#include "reconciler/text/fold.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// Takes the first run of digits off `text`, and gives it without leading zeros.
std::string_view take_number(std::string_view& text) {
  size_t begin = 0;
  while (begin < text.size() && !is_digit(text[begin])) ++begin;
  size_t end = begin;
  while (end < text.size() && is_digit(text[end])) ++end;
  while (begin + 1 < end && text[begin] == '0') ++begin;
  const std::string_view number = text.substr(begin, end - begin);
  text.remove_prefix(end);
  return number;
}

bool holds_number(std::string_view text, std::string_view number) {
  while (!text.empty()) {
    if (is_equal(take_number(text), number)) return true;
  }
  return false;
}

bool has_own_number(std::string_view text, std::string_view other) {
  for (auto number = take_number(text); !number.empty(); number = take_number(text)) {
    if (!holds_number(other, number)) return true;
  }
  return false;
}

/// One that is followed by three digits may only group thousands.
bool is_decimal_mark(std::string_view cell, size_t at) {
  if (at == 0 || !is_digit(cell[at - 1])) return false;
  const std::string_view after = cell.substr(at + 1);
  const auto digits = std::ranges::find_if_not(after, is_digit) - after.begin();
  return digits > 0 && digits != 3;
}

bool is_meaningful_sign(std::string_view cell, size_t at) {
  const bool before_digit = at + 1 < cell.size() && is_digit(cell[at + 1]);
  switch (cell[at]) {
    case '-':
      return at == 0 && before_digit;
    case '.':
    case ',':
      return is_decimal_mark(cell, at);
    case '+':
    case '#':
      return at > 0 && !before_digit &&
             (std::isalnum(static_cast<unsigned char>(cell[at - 1])) != 0 || cell[at - 1] == '+');
    default:
      return false;
  }
}

}  // namespace

std::string fold_keeping_signs(std::string_view cell) {
  std::string folded;
  size_t start = 0;
  const auto append_words_before = [&](size_t end) {
    const std::string words = text::fold_words(cell.substr(start, end - start));
    if (!folded.empty() && !words.empty() && cell[start] == ' ') folded += ' ';
    folded += words;
  };
  for (size_t at = 0; at < cell.size(); ++at) {
    if (!is_meaningful_sign(cell, at)) continue;
    append_words_before(at);
    folded += cell[at] == ',' ? '.' : cell[at];
    start = at + 1;
  }
  append_words_before(cell.size());
  return folded;
}

bool have_other_numbers(std::string_view a, std::string_view b) {
  return has_own_number(a, b) && has_own_number(b, a);
}

bool have_other_signs(std::string_view a, std::string_view b) {
  return std::ranges::any_of(std::string_view("-+#"), [&](char sign) {
    return std::ranges::count(a, sign) != std::ranges::count(b, sign);
  });
}

}  // namespace reconciler::match
