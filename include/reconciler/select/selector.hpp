#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

/// How a master gets a field's value from the records that it replaces.
namespace reconciler::select {

enum class Selector { First, Majority, Distinct, Average, Longest, MostRecent };

/// Reads "selectFirst", "selectMajority", "selectDistinct", "selectAverage", "selectLongest" or
/// "selectMostRecent".
std::optional<Selector> parse_selector(std::string_view name);
std::string_view name_of(Selector selector);

/// One record's values for a field. Their order and repeats do not matter.
struct Offer {
  std::vector<std::string_view> values;
  double weight = 1;                                   ///< Its votes, for `Majority`.
  int64_t time = std::numeric_limits<int64_t>::min();  ///< Greater is later, for `MostRecent`.
};

/// Whether `value` is empty or only white space.
bool is_blank(std::string_view value);

/// The index of the winning offer, of which there must be at least one. Offers whose values are all
/// blank come last, and ties go to the first. `Distinct` and `Average` pick no offer, and act as
/// `First` here.
size_t choose(Selector selector, std::span<const Offer> offers);

/// Each value that is not blank, once, in order of appearance.
std::vector<std::string_view> distinct(std::span<const Offer> offers);

/// The mean of the values that are finite numbers, if there are any.
std::optional<double> average(std::span<const Offer> offers);

}  // namespace reconciler::select
