#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "reconciler/dedupe/findings.hpp"

namespace reconciler::dedupe {

constexpr std::array<const char*, 3> kFlagColumns = {"isDuplicate", "duplicateType", "duplicateOf"};
constexpr const char* kGroupColumn = "duplicateGroup";

/// One way of comparing rows exactly.
struct Comparison {
  Kind kind;
  std::vector<size_t> columns;  ///< Ascending.
  text::Folding folding;
  std::vector<size_t> required;  ///< A row that leaves one of these empty is like no other.
};

/// The options, applied to the columns of one table.
struct Plan {
  std::vector<Comparison> comparisons;  ///< At most two: strict, then partial.
  FuzzyColumns fuzzy_columns;
  std::optional<size_t> id;
  std::optional<size_t> greatest;
  size_t most_rows = 0;
  std::vector<std::string> warnings;
};

Plan make_plan(const table::Layout& layout, const Options& options);

}  // namespace reconciler::dedupe
