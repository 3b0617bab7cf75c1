#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/table/table.hpp"

namespace reconciler::table {

/// Appends a cell of our own making, quoted if need be. Text that a spreadsheet would run as a
/// formula gets an apostrophe in front; a number such as -1.5 or +32 9 233 41 17 does not.
void append_cell(std::string& out, std::string_view text, char delimiter = ',');

/// Appends a JSON string. Bytes that are not UTF-8 become U+FFFD.
void append_json_string(std::string& out, std::string_view text);

struct NewColumn {
  std::string name;
  bool numeric = false;  ///< In JSON its values are written bare, and as null when empty.
};

/// Adds columns at the end of rows, in the table's own dialect, and leaves the other bytes alone.
/// Columns that already have one of the names are dropped. Safe to share between threads.
class Appender {
 public:
  Appender(const Reader& reader, std::vector<NewColumn> columns);

  /// Appends all that precedes the body: the title and the longer header.
  void head(std::string& out) const;
  /// Appends a row, given its text and number of cells, with a value for each new column.
  void row(std::string& out, std::string_view text, size_t width,
           std::span<const std::string_view> values) const;

 private:
  void append_kept_cells(std::string& out, std::string_view text, size_t width) const;
  void append_json(std::string& out, std::string_view text,
                   std::span<const std::string_view> values) const;

  const Reader& reader_;
  std::vector<NewColumn> columns_;
  std::vector<size_t> replaced_;
};

/// Writes the whole input with more columns. `fill` sets one value for each of them, on any thread.
void write_with_columns(const Table& table, const std::vector<NewColumn>& columns,
                        const std::function<void(size_t row, std::span<std::string>)>& fill,
                        const Sink& sink);

}  // namespace reconciler::table
