#pragma once

#include <vector>

#include "reconciler/dedupe/findings.hpp"

namespace reconciler::dedupe {

/// Sorts `order` by a column, greatest first, empty cells last and ties as they are. The column
/// holds numbers, dates or other text; a mixture, or dates that read two ways, is `BadInput`.
void sort_by_greatest(const table::Reader& reader, const Rows& rows, size_t column,
                      std::vector<RowNumber>& order);

}  // namespace reconciler::dedupe
