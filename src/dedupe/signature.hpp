#pragma once

#include <cstring>
#include <string>
#include <string_view>

#include "plan.hpp"

namespace reconciler::dedupe {

/// Spells out the compared cells of a row, so that rows are alike exactly if their signatures are
/// equal. Each cell that is not empty comes with its column and size: `1,23` is not `12,3`.
class Signer {
 public:
  explicit Signer(const Comparison& comparison)
      : comparison_(comparison),
        folds_(comparison.folding.letter_case || comparison.folding.accents ||
               comparison.folding.spacing) {}

  /// Whether the row is like no other, for lack of a cell.
  bool skips(const table::Cursor& row) const {
    if (!comparison_.skips_blanks) return false;
    for (const size_t column : comparison_.columns) {
      const std::string_view cell = row.cell(column);
      const bool plainly_filled = !cell.empty() && cell.front() > ' ';
      if (!plainly_filled && text::fold(cell, {.spacing = true}).empty()) return true;
    }
    return false;
  }

  /// Valid until the next call.
  std::string_view sign(const table::Cursor& row) {
    const auto cells = row.cells();
    size_t size = 0;
    for (const size_t column : comparison_.columns) {
      if (column >= cells.size()) break;
      size = folds_ ? append(size, column, text::fold(cells[column], comparison_.folding))
                    : append(size, column, cells[column]);
    }
    return {buffer_.data(), size};
  }

 private:
  size_t append(size_t offset, size_t column, std::string_view cell) {
    if (cell.empty()) return offset;
    const uint64_t label = column << 32 | cell.size();
    const size_t end = offset + sizeof label + cell.size();
    if (end > buffer_.size()) buffer_.resize(2 * end);
    char* out = buffer_.data() + offset;
    std::memcpy(out, &label, sizeof label);
    std::memcpy(out + sizeof label, cell.data(), cell.size());
    return end;
  }

  const Comparison& comparison_;
  bool folds_;
  std::string buffer_;
};

/// Reads a row again.
inline const table::Cursor& read_row(table::Cursor& cursor, const Rows& rows, RowNumber row) {
  cursor.seek(rows.text(row));
  cursor.next();
  return cursor;
}

}  // namespace reconciler::dedupe
