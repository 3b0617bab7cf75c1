#include "numbers.hpp"

#include <algorithm>
#include <array>

namespace reconciler::merge {
namespace {

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/// The length of the separator that `text` starts with, or 0.
size_t separator_length(std::string_view text) {
  if (std::string_view(" \t\n\v\f\r./-").find(text.front()) != std::string_view::npos) return 1;
  // Word processors and spreadsheets put these in for spaces and dashes.
  static constexpr std::array<std::string_view, 7> kTypographic = {
      "\u00A0", "\u2007", "\u2009", "\u202F", "\u2010", "\u2011", "\u2013"};
  for (const std::string_view separator : kTypographic) {
    if (text.starts_with(separator)) return separator.size();
  }
  return 0;
}

}  // namespace

std::optional<std::string> bare_number(std::string_view text) {
  std::string bare;
  while (!text.empty()) {
    const size_t skipped = is_digit(text.front()) ? 0 : separator_length(text);
    if (skipped == 0) bare += text.front();
    text.remove_prefix(std::max<size_t>(skipped, 1));
  }
  if (std::ranges::none_of(bare, is_digit) || bare.find_first_not_of(bare.front()) == bare.npos) {
    return std::nullopt;
  }
  return bare;
}

bool is_digits(std::string_view text, size_t count) {
  return text.size() == count && std::ranges::all_of(text, is_digit);
}

int64_t number_in(std::string_view digits) {
  int64_t number = 0;
  for (const char digit : digits) number = number * 10 + (digit - '0');
  return number;
}

}  // namespace reconciler::merge
