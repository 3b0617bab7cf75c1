#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "reconciler/match/records.hpp"

namespace reconciler::golden {

/// What records are called in results and by users. The records must outlive it.
class Names {
 public:
  /// A source's rows must be adjacent.
  Names(const match::Records& records, std::span<const std::string> id_columns);

  const match::Records& records() const { return records_; }
  /// The record's id, or else its row number from 1.
  std::string id_of(uint32_t row) const;
  /// The id; with several sources, after "SOURCE:".
  std::string of(uint32_t row) const;
  /// The rows that go by each of these names, or by that id without a source. Reads all rows.
  std::vector<std::vector<uint32_t>> rows_named(std::span<const std::string_view> names) const;
  /// The one row with this name. Throws `WrongCall`.
  uint32_t find(std::string_view name) const;

 private:
  const match::Records& records_;
  std::vector<size_t> id_columns_;
  std::vector<uint32_t> first_rows_;  ///< By source.
};

/// Why these rows, which are not one, leave a name unresolved.
std::string naming_problem(std::string_view name, std::span<const uint32_t> rows);

}  // namespace reconciler::golden
