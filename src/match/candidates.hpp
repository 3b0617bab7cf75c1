#pragma once

#include <span>
#include <vector>

#include "encoded.hpp"
#include "sorting.hpp"

namespace reconciler::match {

/// The keys of those `members` that have all of a rule's parts. The parts may have changed places.
std::vector<Keyed> keys_under(const KeyRule& rule, const Encoded& records,
                              std::span<const uint32_t> members);

/// For each record, the later records that share a key with it, ascending.
class Candidates {
 public:
  /// Takes `members` in ascending order. Each rule may bring `pairs_per_rule` pairs, and its
  /// largest blocks are thinned to keep to that and to `kMaxBlock`.
  Candidates(const Encoded& records, std::span<const uint32_t> members,
             std::span<const KeyRule> rules, size_t pairs_per_rule, const Workers& workers);

  std::span<const uint32_t> after(uint32_t record) const {
    return partners_[record].first(distinct_[record]);
  }

 private:
  Buckets<uint32_t> partners_;
  std::vector<uint32_t> distinct_;
};

}  // namespace reconciler::match
