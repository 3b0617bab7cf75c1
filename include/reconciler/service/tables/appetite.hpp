#pragma once

#include "reconciler/table/reader.hpp"

namespace reconciler::service {

/// The memory that some work on a table takes, in bytes.
struct Appetite {
  size_t per_row = 0;
  size_t per_value = 0;  ///< For each cell that is not empty.
  size_t per_byte = 0;
  size_t fixed = 0;  ///< For buffers and for learning. A small table does not fill them.

  /// Takes the table's first rows as typical of all.
  size_t for_table(const table::Reader& reader) const;
};

// From the service's peak memory on tables of 4 to 21 columns, with values of 3 to 100 bytes.
inline constexpr Appetite kToStoreSources = {300, 120, 6, size_t{96} << 20};
inline constexpr Appetite kToFindAlikeRows = {300, 60, 3, size_t{96} << 20};
inline constexpr Appetite kToFindEqualRows = {.per_row = 100, .fixed = size_t{4} << 20};

}  // namespace reconciler::service
