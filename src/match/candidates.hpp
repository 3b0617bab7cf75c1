#pragma once

#include <span>
#include <vector>

#include "encoded.hpp"
#include "sorting.hpp"

namespace reconciler::match {

/// The keys of those `members` that have all of a rule's parts. The parts may have changed places.
std::vector<Keyed> keys_under(const KeyRule& rule, const Encoded& records,
                              std::span<const uint32_t> members);

/// A rule's larger blocks are thinned to a chain of neighbours, which is enough to find one entity.
struct BlockLimit {
  size_t pairs = 0;   ///< What each rule may bring before its largest blocks are thinned.
  size_t spared = 2;  ///< Blocks up to this size never are.
};

/// For each record, the later records that share a key with it, ascending.
class Candidates {
 public:
  /// Takes `members` in ascending order.
  Candidates(const Encoded& records, std::span<const uint32_t> members,
             std::span<const KeyRule> rules, BlockLimit limit, const Workers& workers);

  std::span<const uint32_t> after(uint32_t record) const {
    return partners_[record].first(distinct_[record]);
  }

 private:
  Buckets<uint32_t> partners_;
  std::vector<uint32_t> distinct_;
};

}  // namespace reconciler::match
