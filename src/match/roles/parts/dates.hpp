#pragma once

#include <string>
#include <string_view>

#include "roles/traits.hpp"

namespace reconciler::match {

/// A date's eight digits, in which unknown parts are zeros, or nothing for a placeholder.
std::string date_digits(text::Date date);

/// The same, from a year, a month and a day in cells of their own.
std::string tidy_split_date(std::string_view year, std::string_view month, std::string_view day);

inline constexpr LevelSet kDateLevels = {kVariant, kTypo,  kContained,  kTypos,
                                         kSimilar, kFaint, kOtherNumber};

/// Takes values that start with those digits. Any other is compared by its spelling.
Level compare_dates(const Value& a, const Value& b);

/// Whether it is a day that exists.
bool looks_like_date(std::string_view cell);

bool holds_dates(const ValueSample& sample);

}  // namespace reconciler::match
