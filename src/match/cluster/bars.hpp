#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "reconciler/match/matcher.hpp"

namespace reconciler::match {

/// What forbids a join, whatever the evidence.
struct Bar {
  enum Kind : uint8_t { kDecision, kSource, kRule };
  Kind kind;
  uint32_t index;  ///< Of the decision, source or rule.

  auto operator<=>(const Bar&) const = default;
};

/// The stand that some rows take on each bar. Rows that take two stands on one cannot be joined.
class Marks {
 public:
  void add(Bar bar, uint64_t stand);
  void add(const Marks& other);
  std::optional<Bar> clash_with(const Marks& other) const;
  /// Equal for equal marks.
  uint64_t hash() const;

 private:
  std::vector<std::pair<Bar, uint64_t>> stands_;  ///< Sorted.
};

/// The decisions, rules and `one_per_source` of a run. The records must outlive it.
class Bars {
 public:
  Bars(const Records& records, std::span<const ColumnRole> roles, const Settings& settings,
       const Run& run);

  bool empty() const { return !one_per_source_ && apart_.empty() && values_.empty(); }
  Marks marks_of(uint32_t row) const;
  std::optional<Bar> between(uint32_t a, uint32_t b) const {
    return marks_of(a).clash_with(marks_of(b));
  }

 private:
  const Records& records_;
  bool one_per_source_;
  std::unordered_multimap<uint32_t, uint32_t> apart_;  ///< The decisions that name each row.
  std::vector<std::vector<uint64_t>> values_;  ///< For each rule, each row's; 0 for a blank.
};

}  // namespace reconciler::match
