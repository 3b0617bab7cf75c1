#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan.hpp"

namespace reconciler::dedupe {

/// For each row, the first one whose hash agrees with its own, in at least 32 bits.
std::vector<RowNumber> group_by_hash(std::span<const uint64_t> hashes);

/// Compares each row with the first of its group, cell by cell, and regroups those that differ.
/// There is one grouping for each comparison.
void verify_groups(const table::Reader& reader, const Rows& rows,
                   std::span<const Comparison> comparisons, std::span<Grouping> groupings);

}  // namespace reconciler::dedupe
