#pragma once

#include <span>
#include <vector>

#include "schema/encoded.hpp"
#include "support/sorting.hpp"

namespace reconciler::match {

/// A record's key, or 0 if it lacks one of the rule's parts. The parts may have changed places.
uint64_t key_of(const Encoded& records, uint32_t record, const KeyRule& rule);

/// For each part, a short hash of it in each of `members`, which is 0 where it is blank.
std::vector<std::vector<uint32_t>> hash_parts(const Encoded& records,
                                              std::span<const uint32_t> members,
                                              std::span<const KeyPart> parts,
                                              const Workers& workers);

/// A rule's larger blocks are thinned to a chain of neighbours, which is enough to find one entity.
struct BlockLimit {
  size_t pairs = 0;   ///< What each rule may bring before its largest blocks are thinned.
  size_t spared = 2;  ///< Blocks up to this size never are.
};

/// The pairs of records that share a key, in batches of their first records.
class Candidates {
 public:
  /// Takes `members` in ascending order.
  Candidates(const Encoded& records, std::span<const uint32_t> members,
             std::span<const KeyRule> rules, BlockLimit limit, const Workers& workers);

  size_t batch_count() const { return batch_count_; }
  /// Each pair once, ascending, and after those of earlier batches.
  std::vector<RowPair> batch(size_t index) const;

 private:
  size_t batch_count_;
  std::vector<Buckets<Packed>> by_rule_;
};

}  // namespace reconciler::match
