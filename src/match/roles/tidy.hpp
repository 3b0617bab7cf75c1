#pragma once

#include <string>
#include <string_view>

#include "model/parameters.hpp"

namespace reconciler::match {

/// A cell in the form in which it is compared: folded words, a date's eight digits, a phone's last
/// nine. Blanks and placeholders give nothing.
std::string tidy(std::string_view cell, Role role, const Reading& reading = {});

/// A date as people write it, or as the count of days that a spreadsheet leaves.
std::optional<text::Date> read_date(std::string_view cell,
                                    text::DateOrder order = text::DateOrder::DayFirst);

/// As `tidy`, for a date that is split over columns. Unknown parts are zeros.
std::string tidy_date(std::string_view year, std::string_view month, std::string_view day);

}  // namespace reconciler::match
