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

/// Why it keeps two records apart, as part of a sentence.
std::string describe(Bar bar, std::span<const Rule> rules);

/// The stand that some rows take on each bar. Rows that take two stands on one cannot be joined.
class Marks {
 public:
  void add(Bar bar, uint64_t stand);
  void add(const Marks& other);
  std::optional<Bar> clash_with(const Marks& other) const;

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
  Marks marks_of(std::span<const uint32_t> rows) const;
  /// Whether even a copy of the row may be barred from it, by a decision or by its source.
  bool singles_out(uint32_t row) const { return one_per_source_ || apart_.contains(row); }
  /// Equal for rows that all rules treat alike.
  uint64_t hash_of_rules(uint32_t row) const;

 private:
  const Records& records_;
  bool one_per_source_;
  std::unordered_multimap<uint32_t, uint32_t> apart_;  ///< The decisions that name each row.
  std::vector<std::vector<uint64_t>> values_;  ///< For each rule, each row's; 0 for a blank.
};

}  // namespace reconciler::match
