#pragma once

#include <span>

#include "cluster/bars.hpp"
#include "reconciler/match/comparer.hpp"
#include "reconciler/match/matcher.hpp"
#include "support/workers.hpp"

namespace reconciler::match {

/// Single linkage, exactly as comparing all pairs would give it. The result names each row's
/// cluster by one of its rows.
Clustering link_by_distance(const DistanceRule& rule, const Records& records, const Bars& bars,
                            const Run& run, const Workers& workers);

/// The key that all records which may be compared with `row` share, or 0 if there are none.
uint64_t distance_key(const DistanceRule& rule, const Records& records, uint32_t row);

/// Explains the closest pair between two groups of rows.
Explanation explain_distance(const DistanceRule& rule, const Records& records,
                             std::span<const uint32_t> first, std::span<const uint32_t> second);

}  // namespace reconciler::match
