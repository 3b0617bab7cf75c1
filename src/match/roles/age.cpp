#include <algorithm>
#include <charconv>
#include <cmath>

#include "roles/traits.hpp"

namespace reconciler::match {
namespace {

/// The whole years of "34", "34.5" or "34-120", or 0.
int years_in(std::string_view text) {
  int years = 0;
  std::from_chars(text.data(), text.data() + text.size(), years);
  return years < 130 ? std::max(years, 0) : 0;
}

/// Records are made at different times, so an age may be some years on, but not a generation.
Level compare_ages(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  const int gap = std::abs(years_in(a.text()) - years_in(b.text()));
  if (gap == 0) return kSame;
  if (gap <= 2) return kSimilar;
  return gap <= 10 ? kFaint : kDifferent;
}

}  // namespace

constinit const RoleTraits kAgeRole = {
    .name = "age",
    .header = {.whole = "alter eta wiek возраст 年龄 年齢 나이",
               .words = "age leeftijd edad idade"},
    .allows =
        [](const ValueSample& sample) {
          return sample.often([](auto cell) { return years_in(cell) > 0; });
        },
    .tidy = [](std::string_view cell,
               const Reading&) { return years_in(cell) > 0 ? std::to_string(years_in(cell)) : ""; },
    .compare = compare_ages,
    .levels = {kSimilar, kFaint},
    .differs = 0.005,
    .collides = 0.02,
    .conflicts = {kDifferent},
};

}  // namespace reconciler::match
