#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/dedupe/options.hpp"
#include "reconciler/table/reader.hpp"

namespace reconciler::dedupe {

/// The values are the codes of the `duplicateType` column.
enum class Kind : uint8_t { Strict = 1, Partial = 2, Fuzzy = 3 };

std::string_view name_of(Kind kind);

/// Rows count from 0 and leave out the empty ones.
using RowNumber = uint32_t;

/// Where the rows are in the input. It holds none of their cells but the id.
struct Rows {
  struct Place {
    const char* text;
    uint32_t size;
    uint32_t width;
  };
  std::vector<Place> places;
  std::vector<RowNumber> block_starts;  ///< The first row of each block, and then `size()`.
  std::vector<std::string_view> ids;    ///< Empty without an id column.
  std::vector<std::string> id_storage;

  Rows() = default;
  Rows(Rows&&) = default;
  Rows& operator=(Rows&&) = default;

  size_t size() const { return places.size(); }
  std::string_view text(RowNumber row) const { return {places[row].text, places[row].size}; }
};

/// The rows that are alike in one way.
struct Grouping {
  Kind kind;
  std::vector<RowNumber> originals;  ///< For each row, the one that its group keeps.
};

/// Refers to the reader's bytes.
struct Findings {
  Rows rows;
  bool has_ids = false;
  std::vector<Grouping> groupings;  ///< The first that makes a row a duplicate gives its kind.
  std::vector<RowNumber> order;  ///< The rows, first the one to keep. Empty for the file's order.
  std::vector<std::string> warnings;

  /// The grouping in which a row is a duplicate, or null.
  const Grouping* grouping_of(RowNumber row) const {
    for (const Grouping& grouping : groupings) {
      if (grouping.originals[row] != row) return &grouping;
    }
    return nullptr;
  }
  size_t count(Kind kind) const;
};

/// Given the columns to compare, ascending, returns a label for each row, the same for rows that
/// are alike.
using Clusterer = std::function<std::vector<uint32_t>(const std::vector<size_t>& columns)>;

/// Reads and checks the whole table, on all cores. `Sought::Fuzzy` needs `clusterer`.
Findings find_duplicates(const table::Reader& reader, const Options& options,
                         const Clusterer& clusterer = {});

}  // namespace reconciler::dedupe
