#include "reconciler/select/selector.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <unordered_set>

#include "reconciler/base/names.hpp"

namespace reconciler::select {
namespace {

constexpr Names<Selector, 6> kNames = {{"selectFirst", "selectMajority", "selectDistinct",
                                        "selectAverage", "selectLongest", "selectMostRecent"}};
constexpr std::string_view kSpace = " \t\r\n\f\v";

/// The first of the offers with a value that has the greatest `merit(index)`.
template <class Merit>
size_t best_by(std::span<const Offer> offers, Merit merit) {
  std::optional<size_t> best;
  for (size_t i = 0; i < offers.size(); ++i) {
    if (std::ranges::all_of(offers[i].values, is_blank)) continue;
    if (!best || merit(i) > merit(*best)) best = i;
  }
  return best.value_or(0);
}

size_t most_voted(std::span<const Offer> offers) {
  std::map<std::vector<std::string_view>, double> votes;
  std::vector<const double*> tally;
  for (const Offer& offer : offers) {
    auto values = offer.values;
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    tally.push_back(&(votes[std::move(values)] += offer.weight));
  }
  // Rounded, so that 0.1 + 0.2 ties with 0.3.
  return best_by(offers, [&](size_t i) { return std::round(*tally[i] * 1e9); });
}

size_t longest_value(const Offer& offer) {
  size_t longest = 0;
  for (const auto value : offer.values) {
    const size_t characters =
        std::ranges::count_if(value, [](char c) { return (c & 0xC0) != 0x80; });
    longest = std::max(longest, characters);
  }
  return longest;
}

std::optional<double> as_number(std::string_view value) {
  if (is_blank(value)) return std::nullopt;
  const char* begin = value.data() + value.find_first_not_of(kSpace);
  const char* end = value.data() + value.find_last_not_of(kSpace) + 1;
  double number = 0;
  const auto read = std::from_chars(begin, end, number);
  if (read.ec != std::errc() || read.ptr != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace

std::optional<Selector> parse_selector(std::string_view name) { return kNames.find(name); }

std::string_view name_of(Selector selector) { return kNames(selector); }

bool is_blank(std::string_view value) {
  return value.find_first_not_of(kSpace) == std::string_view::npos;
}

size_t choose(Selector selector, std::span<const Offer> offers) {
  switch (selector) {
    case Selector::Majority:
      return most_voted(offers);
    case Selector::Longest:
      return best_by(offers, [&](size_t i) { return longest_value(offers[i]); });
    case Selector::MostRecent:
      return best_by(offers, [&](size_t i) { return offers[i].time; });
    default:
      return best_by(offers, [](size_t) { return 0; });
  }
}

std::vector<std::string_view> distinct(std::span<const Offer> offers) {
  std::vector<std::string_view> result;
  std::unordered_set<std::string_view> seen;
  for (const Offer& offer : offers) {
    for (const auto value : offer.values) {
      if (!is_blank(value) && seen.insert(value).second) result.push_back(value);
    }
  }
  return result;
}

std::optional<double> average(std::span<const Offer> offers) {
  long double sum = 0;
  size_t count = 0;
  for (const Offer& offer : offers) {
    for (const auto value : offer.values) {
      if (const auto number = as_number(value)) {
        sum += *number;
        ++count;
      }
    }
  }
  if (count == 0) return std::nullopt;
  return static_cast<double>(sum / static_cast<long double>(count));
}

}  // namespace reconciler::select
