#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <optional>

#include "roles/parts/spelling.hpp"
#include "roles/parts/vocabulary.hpp"

namespace reconciler::match {
namespace {

std::optional<double> read_number(std::string_view text) {
  double number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
  if (read.ec != std::errc() || read.ptr != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string tidy_number(std::string_view cell, const Reading& /*reading*/) {
  auto number = read_number(cell);
  std::string words = number ? "" : tidy_wording(cell);
  if (!number) number = read_number(words);
  return number ? fmt::format("{}", *number) : words;
}

Level compare_numbers(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  if (a.hash == b.hash) return kSame;
  const auto x = read_number(a.text()), y = read_number(b.text());
  if (!x || !y) return kDifferent;
  const double gap = std::abs(*x - *y) / std::max(std::abs(*x), std::abs(*y));
  if (gap <= 0.005) return kTypos;
  if (gap <= 0.05) return kSimilar;
  return gap <= 0.25 ? kFaint : kDifferent;
}

bool looks_like_decimal(std::string_view cell) {
  return std::ranges::count(cell, '.') == 1 &&
         cell.find_first_not_of("0123456789.-") == std::string_view::npos;
}

}  // namespace

constinit const RoleTraits kNumberRole = {
    .name = "number",
    .header = {.words = "price amount weight height prijs prix preis precio"},
    .allows =
        [](const ValueSample& sample) {
          return sample.often(
              [](auto cell) { return read_number(tidy_number(cell, {})).has_value(); });
        },
    .shows = [](const ValueSample& sample) { return sample.mostly(looks_like_decimal); },
    .tidy = tidy_number,
    .compare = compare_numbers,
    .levels = {kTypos, kSimilar, kFaint},
    .differs = 0.1,
    .collides = 0.02,
};

}  // namespace reconciler::match
