#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "reconciler/table/table.hpp"

namespace reconciler::match {

struct Cell {
  std::string_view column;
  std::string_view value;
};

/// Records from any number of sources. Rows count from 0 in the order of adding. Columns whose
/// names differ only in case, accents or spacing are one column. Safe to read from many threads.
class Records {
 public:
  /// Adds all of a table's rows without copying them, so the table must outlive this.
  void add(const table::Table& table, std::string_view source = {});
  /// The same, with these names for its columns.
  void add(const table::Table& table, std::string_view source, std::vector<std::string> names);
  /// Adds a copy of one record.
  void add(std::span<const Cell> cells, std::string_view source = {});
  /// Adds a copy of their cells, without their documents.
  void add(const Records& others);

  size_t size() const { return rows_.size(); }
  const std::vector<std::string>& columns() const { return columns_; }
  std::optional<size_t> find(std::string_view column) const;
  /// For a name that a user gives, as `table::require_column`.
  size_t require(std::string_view column) const;
  /// Empty if the record's source has no such column.
  std::string_view cell(size_t row, size_t column) const;
  /// Asks memory for rows that will soon be read. Many at once cost little more than one.
  void prefetch(std::span<const uint32_t> rows) const;

  /// In order of appearance.
  const std::vector<std::string>& sources() const { return sources_; }
  uint32_t source(size_t row) const { return batches_[rows_[row].batch].source; }

  /// The unaltered object, if the record came from a JSON table.
  std::optional<std::string_view> document(size_t row) const;
  /// The columns that the record was added with, in its own order.
  std::span<const uint32_t> columns_of(size_t row) const;

 private:
  /// Rows with the same source and columns.
  struct Batch {
    const table::Table* table = nullptr;
    uint32_t source = 0;
    std::vector<uint32_t> columns;  ///< Our column at each of its places.
    std::vector<uint32_t> places;   ///< The reverse.
    std::string bytes;              ///< Copied cells, when there is no table.
    std::vector<uint32_t> bounds = {0};
  };
  struct Row {
    uint32_t batch;
    uint32_t index;
  };

  uint32_t source_named(std::string_view name);
  void start_batch(const table::Table* table, uint32_t source, std::vector<std::string> names);

  std::vector<std::string> columns_;
  std::unordered_map<std::string, uint32_t> column_by_key_;
  std::vector<std::string> sources_;
  std::vector<std::string> last_names_;
  std::vector<Batch> batches_;
  std::vector<Row> rows_;
};

}  // namespace reconciler::match
