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

/// Two rows that may be alike. Neither is the other's duplicate.
struct Doubt {
  RowNumber first;
  RowNumber second;
  float probability;
};

/// What a fuzzy search finds.
struct Likeness {
  std::vector<uint32_t> labels;   ///< For each row; the same for rows that are alike.
  std::vector<float> confidence;  ///< For each row, that it belongs where it is.
  std::vector<Doubt> doubts;      ///< The likeliest first.
};

/// Refers to the reader's bytes.
struct Findings {
  Rows rows;
  bool has_ids = false;
  std::vector<Grouping> groupings;  ///< The first that makes a row a duplicate gives its kind.
  std::vector<RowNumber> order;  ///< The rows, first the one to keep. Empty for the file's order.
  std::vector<std::string> warnings;
  std::vector<float> confidence;  ///< Empty unless the search was fuzzy.
  std::vector<Doubt> doubts;

  /// The grouping in which a row is a duplicate, or null.
  const Grouping* grouping_of(RowNumber row) const {
    for (const Grouping& grouping : groupings) {
      if (grouping.originals[row] != row) return &grouping;
    }
    return nullptr;
  }
  size_t count(Kind kind) const;
  bool is_fuzzy() const { return groupings.back().kind == Kind::Fuzzy; }
  /// For each row, its group of a kept row and its duplicates, or 0 if it is alone. Groups count
  /// from 1, in the order of their first rows.
  std::vector<uint32_t> group_numbers() const;
  /// The rows of each group, in the order in which they would be kept.
  std::vector<std::vector<RowNumber>> groups() const;
  /// The row at this place in `order`.
  RowNumber ranked(RowNumber rank) const { return order.empty() ? rank : order[rank]; }
};

struct FuzzyColumns {
  std::vector<size_t> compared;  ///< Ascending.
  std::optional<size_t> id;
};

using Clusterer = std::function<Likeness(const FuzzyColumns& columns)>;

/// Reads and checks the whole table, on all cores. `Sought::Fuzzy` needs `clusterer`.
Findings find_duplicates(const table::Reader& reader, const Options& options,
                         const Clusterer& clusterer = {});

}  // namespace reconciler::dedupe
