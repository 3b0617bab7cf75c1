#pragma once

#include <span>
#include <vector>

#include "cluster/bars.hpp"
#include "schema/field_values.hpp"

namespace reconciler::match {

/// Rows sorted by their content, which is what makes every later step independent of the order of
/// the input. Copies of a row make one record, so that they cannot outweigh the other rows.
struct Ordering {
  std::vector<uint32_t> rows;
  std::vector<uint32_t> starts;    ///< Of each record among the rows, and then their end.
  std::vector<uint64_t> contents;  ///< A hash for each record. Copies that stay two have the same.

  size_t size() const { return contents.size(); }
  /// For each row, whether it is the first of its record.
  std::vector<bool> firsts() const;
};

/// Copies stay two records if a decision names one of them, or a bar stands between them.
Ordering order_rows(const Records& records, std::span<const FieldValues> fields,
                    std::span<const ColumnRole> roles, const Bars& bars, const Run& run,
                    const Workers& workers);

}  // namespace reconciler::match
