#include "reconciler/merge/key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::merge {
namespace {

constexpr size_t kRrnLength = 11;
// An RRN starts with a year and a month, so it loses at most three zeros as a number.
constexpr size_t kShortestRrn = 8;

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

enum class Born : int64_t { Before2000 = 0, From2000 = 2'000'000'000 };

/// A BIS number has this added to its month, once or twice.
constexpr int kBisMonths = 20;

int64_t number_in(std::string_view digits) {
  int64_t number = 0;
  for (const char digit : digits) number = number * 10 + (digit - '0');
  return number;
}

bool checks_out(std::string_view key, Born born) {
  if (key.size() != kRrnLength || !std::all_of(key.begin(), key.end(), is_digit)) return false;
  const int64_t month = number_in(key.substr(2, 2));
  // A month or day of 0 is unknown.
  return month < 3L * kBisMonths && month % kBisMonths <= 12 && number_in(key.substr(4, 2)) <= 31 &&
         number_in(key.substr(6, 3)) != 0 &&
         number_in(key.substr(9)) ==
             97 - (static_cast<int64_t>(born) + number_in(key.substr(0, 9))) % 97;
}

}  // namespace

bool is_rrn(std::string_view key) {
  return checks_out(key, Born::Before2000) || checks_out(key, Born::From2000);
}

bool is_bis(std::string_view key) {
  return is_rrn(key) && number_in(key.substr(2, 2)) >= kBisMonths;
}

std::optional<std::string> key_of(std::string_view text, KeyCheck check) {
  std::string key;
  while (!text.empty()) {
    const size_t skipped = is_digit(text.front()) ? 0 : separator_length(text);
    if (skipped == 0) key += text.front();
    text.remove_prefix(std::max<size_t>(skipped, 1));
  }
  if (std::none_of(key.begin(), key.end(), is_digit) ||
      key.find_first_not_of(key.front()) == std::string::npos) {
    return std::nullopt;
  }
  if (check == KeyCheck::Rrn && key.size() >= kShortestRrn && key.size() < kRrnLength) {
    std::string padded = std::string(kRrnLength - key.size(), '0') + key;
    // An enterprise number has ten digits, and the check of a birth before 2000.
    if (checks_out(padded, Born::From2000)) return padded;
  }
  return key;
}

rdf::Terms usual_spellings(std::string_view text, KeyCheck check) {
  const auto key = key_of(text, check);
  if (!key) return {};
  std::set<std::string> spellings = {std::string(text), *key};
  if (check == KeyCheck::Rrn && key->size() == kRrnLength) {
    const std::string_view digits = *key;
    spellings.insert(fmt::format("{}.{}.{}-{}.{}", digits.substr(0, 2), digits.substr(2, 2),
                                 digits.substr(4, 2), digits.substr(6, 3), digits.substr(9)));
    if (checks_out(digits, Born::From2000))
      spellings.emplace(digits.substr(digits.find_first_not_of('0')));
  }
  rdf::Terms literals;
  for (const std::string& spelling : spellings) {
    literals.push_back(rdf::Term::literal(spelling));
    literals.push_back(rdf::Term::make(rdf::Term::Kind::Typed, spelling, rdf::kXsdString));
  }
  return literals;
}

}  // namespace reconciler::merge
