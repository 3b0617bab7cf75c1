#include "ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "reconciler/base/parallel.hpp"
#include "reconciler/text/date.hpp"

namespace reconciler::dedupe {
namespace {

/// Wide enough to tell 64-bit integers apart.
using Magnitude = long double;

std::vector<std::string> column_values(const table::Reader& reader, const Rows& rows,
                                       size_t column) {
  std::vector<std::string> values(rows.size());
  parallel_for(reader.block_count(), [&](size_t block) {
    const auto cursor = reader.cursor();
    cursor->seek(reader.block(block));
    for (RowNumber row = rows.block_starts[block]; cursor->next(); ++row) {
      values[row] = table::trimmed(cursor->cell(column));
    }
    reader.release(reader.block(block));
  });
  return values;
}

std::optional<Magnitude> as_number(std::string text, bool decimal_comma) {
  if (decimal_comma) std::ranges::replace(text, ',', '.');
  const char* end = text.data() + text.size();
  Magnitude number = 0;
  const auto result = std::from_chars(text.data() + text.starts_with('+'), end, number);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

/// A number such as 1.200, unless another, such as 1.5, shows that the column has decimal points.
std::optional<size_t> find_possible_thousands(const std::vector<std::string>& values) {
  std::optional<size_t> found;
  for (size_t row = 0; row < values.size(); ++row) {
    const std::string& value = values[row];
    const size_t point = value.find('.');
    if (point == std::string::npos) continue;
    if (point + 4 != value.size() || value.starts_with('0')) return std::nullopt;
    if (!found) found = row;
  }
  return found;
}

/// The values of a column, read in one way.
struct Reading {
  std::vector<Magnitude> magnitudes;  ///< Minus infinity where there is none.
  size_t successes = 0;
  std::optional<RowNumber> first_failure;
};

template <class Read>
Reading read_values(const std::vector<std::string>& values, const Read& read) {
  Reading reading{std::vector<Magnitude>(values.size(), -INFINITY)};
  for (RowNumber row = 0; row < values.size(); ++row) {
    if (values[row].empty()) continue;
    if (const std::optional<Magnitude> magnitude = read(values[row])) {
      reading.magnitudes[row] = *magnitude;
      ++reading.successes;
    } else if (!reading.first_failure) {
      reading.first_failure = row;
    }
  }
  return reading;
}

/// Empty if the values are mere text.
std::vector<Magnitude> magnitudes_of(const table::Reader& reader, const Rows& rows,
                                     const std::vector<std::string>& values) {
  const auto refuse = [&](size_t row, std::string_view problem) {
    reader.fail(rows.places[row].text,
                fmt::format("cannot tell the greatest value, since '{}' {}", values[row], problem));
  };
  const bool decimal_comma = reader.layout().delimiter == ';';
  const Reading numbers =
      read_values(values, [&](const std::string& text) { return as_number(text, decimal_comma); });
  if (!numbers.first_failure) {
    const auto doubtful = decimal_comma ? find_possible_thousands(values) : std::nullopt;
    if (doubtful) refuse(*doubtful, "may have a decimal point or a thousands separator");
    return numbers.magnitudes;
  }

  const auto read_dates = [&](text::DateOrder order) {
    return read_values(values,
                       [&](const std::string& text) { return text::parse_moment(text, order); });
  };
  const auto order = text::evident_date_order(values);
  const Reading dates = read_dates(order.value_or(text::DateOrder::DayFirst));
  if (dates.first_failure) {
    if (dates.successes > numbers.successes) refuse(*dates.first_failure, "is no date");
    const bool looks_numeric =
        values[*numbers.first_failure].find_first_not_of("0123456789+-., ") == std::string::npos;
    if (numbers.successes > 0 || looks_numeric)
      refuse(*numbers.first_failure, "is no plain number");
    return {};
  }
  if (!order) {
    const Reading other = read_dates(text::DateOrder::MonthFirst);
    const auto differing = std::ranges::mismatch(dates.magnitudes, other.magnitudes).in1;
    if (differing != dates.magnitudes.end()) {
      refuse(differing - dates.magnitudes.begin(), "may start with a day or a month; use Y-M-D");
    }
  }
  return dates.magnitudes;
}

}  // namespace

void sort_by_greatest(const table::Reader& reader, const Rows& rows, size_t column,
                      std::vector<RowNumber>& order) {
  const std::vector<std::string> values = column_values(reader, rows, column);
  const std::vector<Magnitude> magnitudes = magnitudes_of(reader, rows, values);
  std::ranges::stable_sort(order, [&](RowNumber a, RowNumber b) {
    if (!magnitudes.empty()) return magnitudes[a] > magnitudes[b];
    return strverscmp(values[a].c_str(), values[b].c_str()) > 0;  // "v10" is after "v9".
  });
}

}  // namespace reconciler::dedupe
