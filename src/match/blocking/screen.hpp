#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "schema/encoded.hpp"

namespace reconciler::match {

/// Tells from a few bytes of each record which candidates are not worth comparing. It is a logistic
/// regression, fitted to candidates of the same file that were compared in full.
class Screen {
 public:
  struct Example {
    RowPair pair;
    bool is_link;
  };

  Screen(const Encoded& records, std::span<const Example> examples, const Workers& workers);

  /// Removes the pairs that have next to no chance of being a link.
  void sift(std::vector<RowPair>& pairs) const;

 private:
  /// One value: a byte of the hash of its start, of its end and of all of it.
  struct Sketch {
    uint8_t head, tail, whole;
    uint8_t commonness;  ///< From 1 for a unique value; 0 for a blank.
  };
  static constexpr size_t kCommonest = 7;
  /// The ways in which two sketches can compare.
  static constexpr size_t kPatterns = (kCommonest + 1) * 8;

  static Sketch sketch_of(const Value& value);
  const Sketch* sketches(uint32_t record) const { return &sketches_[record * weights_.size()]; }
  size_t pattern(RowPair pair, size_t field) const;
  float log_odds(RowPair pair) const;
  void fit(std::span<const Example> examples);

  std::unique_ptr<Sketch[]> sketches_;                 ///< For each record, one for each field.
  std::vector<std::array<float, kPatterns>> weights_;  ///< For each field.
};

}  // namespace reconciler::match
