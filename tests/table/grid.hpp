#pragma once

#include "reconciler/table/table.hpp"

namespace reconciler::table {

using Cells = std::vector<std::string>;
using Grid = std::vector<Cells>;

/// The header, then the rows.
inline Grid read_grid(std::string_view text, const ReadOptions& options = {}) {
  const Table table(text, "t", options);
  Grid grid{table.columns()};
  for (size_t row = 0; row < table.size(); ++row) {
    auto& cells = grid.emplace_back();
    for (size_t column = 0; column < table.columns().size(); ++column) {
      cells.emplace_back(table.cell(row, column));
    }
  }
  return grid;
}

}  // namespace reconciler::table
