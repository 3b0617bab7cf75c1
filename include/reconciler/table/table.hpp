#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/table/reader.hpp"

namespace reconciler::table {

/// A whole table in memory, read on all cores. The bytes must outlive it. Rows count from 0 and
/// leave out the empty ones. Safe to share between threads.
class Table {
 public:
  Table(std::string_view bytes, std::string name, ReadOptions options = {});
  explicit Table(const InputFile& file, ReadOptions options = {});
  explicit Table(std::shared_ptr<const Source> source);

  const Reader& reader() const { return reader_; }
  const Layout& layout() const { return reader_.layout(); }
  const std::vector<std::string>& columns() const { return layout().columns; }
  size_t size() const { return rows_.size(); }

  /// Unquoted but not trimmed. A missing cell and a JSON null are empty.
  std::string_view cell(size_t row, size_t column) const {
    const Row& found = rows_[row];
    if (column >= found.width) return {};
    return {found.cells + found.bounds[column], found.bounds[column + 1] - found.bounds[column]};
  }
  /// The row's own bytes without a line end; for JSON, the unaltered object.
  std::string_view raw(size_t row) const { return {rows_[row].text, rows_[row].size}; }
  /// The number of cells that the row has in the input.
  size_t width(size_t row) const { return rows_[row].width; }
  /// Counts from the start, so it is meant for messages.
  size_t line(size_t row) const { return reader_.line_of(rows_[row].text); }

 private:
  struct Row {
    const char* text;
    uint32_t size;
    uint32_t width;
    const char* cells;
    const uint32_t* bounds;
  };
  struct Block {
    std::string cells;
    std::vector<uint32_t> bounds;
  };

  std::vector<Row> load_block(size_t index);

  Reader reader_;
  std::vector<Block> blocks_;
  std::vector<Row> rows_;
};

}  // namespace reconciler::table
