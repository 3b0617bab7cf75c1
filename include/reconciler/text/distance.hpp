#pragma once

#include <cstddef>
#include <string_view>

/// Distances between UTF-8 strings, counted in code points.
namespace reconciler::text {

/// Once the common start and end are set aside, only this many code points of each string are
/// aligned, so that the cost is bounded. The rest counts as different.
inline constexpr size_t kMaxAligned = 4096;

/// The number of code points.
size_t length(std::string_view utf8);

/// The fewest insertions, deletions and substitutions that turn `a` into `b`.
size_t levenshtein(std::string_view a, std::string_view b);

/// As `levenshtein`, but swapping two neighbours is one edit (optimal string alignment).
size_t typo_distance(std::string_view a, std::string_view b);

/// Twice the longest common subsequence over the summed lengths; 1 for two empty strings.
double indel_similarity(std::string_view a, std::string_view b);

}  // namespace reconciler::text
