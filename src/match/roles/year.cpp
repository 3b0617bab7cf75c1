#include <cmath>

#include "reconciler/text/fold.hpp"
#include "roles/traits.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// Finds it in "(1997)." and "June 1997". Of "'97" the century stays open.
std::string tidy_year(std::string_view cell, const Reading& /*reading*/) {
  std::string folded = text::fold_words(cell);
  if (folded.size() == 2 && count_digits(folded) == 2) return folded;
  std::string year;
  any_word(folded, [&](std::string_view word) {
    const bool is_year = count_digits(word) == 4 && count_digits(word.substr(0, 4)) == 4 &&
                         (word[0] == '1' || word[0] == '2');
    if (is_year) year = word.substr(0, 4);
    return is_year;
  });
  return year;
}

Level compare_years(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  if (a.hash == b.hash) return kSame;
  if (a.text().ends_with(b.text()) || b.text().ends_with(a.text())) return kVariant;
  const auto in_century = [](const Value& year) {
    return (year.data[year.size - 2] - '0') * 10 + year.data[year.size - 1] - '0';
  };
  const int gap = std::abs(in_century(a) - in_century(b));
  return gap == 1 || gap == 99 ? kOtherDigit : kDifferent;
}

}  // namespace

/// Of a book, a film or a vintage.
constinit const RoleTraits kYearRole = {
    .name = "year",
    .header = {.whole = "date released published vintage",
               .words = "year yr jaar annee jahr ano anno"},
    .allows =
        [](const ValueSample& sample) {
          return sample.mostly([](auto cell) { return !tidy_year(cell, {}).empty(); }) &&
                 sample.often([](auto cell) { return count_digits(cell) == 4; });
        },
    .tidy = tidy_year,
    .compare = compare_years,
    .levels = {kVariant, kOtherDigit},
    .differs = 0.02,
    .collides = 0.05,
    .conflicts_for_things = {kOtherDigit, kDifferent},
};

}  // namespace reconciler::match
