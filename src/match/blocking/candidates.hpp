#pragma once

#include <span>
#include <vector>

#include "schema/encoded.hpp"
#include "support/sorting.hpp"

namespace reconciler::match {

inline double pairs_among(size_t records) {
  return std::max(1.0, static_cast<double>(records) * (static_cast<double>(records) - 1) / 2);
}

/// A rule's larger blocks are thinned to a chain of neighbours, which is enough to find one entity.
struct BlockLimit {
  size_t pairs = 0;   ///< What each rule may bring before its largest blocks are thinned.
  size_t spared = 2;  ///< Blocks up to this size never are.
};

/// The pairs of records that share a key, in batches of their first records.
class Candidates {
 public:
  /// Among the first `count` records. If all their pairs cost less than keys would, it is those.
  Candidates(const Encoded& records, std::span<const Field> fields, size_t count,
             std::span<const KeyRule> rules, BlockLimit limit, const Workers& workers);

  size_t batch_count() const { return batch_count_; }
  /// Each pair once, ascending, and after those of earlier batches.
  std::vector<RowPair> batch(size_t index) const;

 private:
  size_t batch_count_;
  std::vector<Buckets<Packed>> by_rule_;
};

}  // namespace reconciler::match
