#pragma once

#include <span>
#include <vector>

#include "schema/encoded.hpp"

namespace reconciler::match {

/// A pair of sampled records, with the probability that it is a match.
struct JudgedPair {
  uint32_t first;
  uint32_t second;
  float match;
};

/// Chooses the rules that make candidate keys, from the first of the records.
class KeyChooser {
 public:
  KeyChooser(const Encoded& records, std::span<const Field> fields, size_t sampled,
             const Workers& workers);

  /// Many rules, to find the sample's matches before anything is known about them.
  std::vector<KeyRule> broad_rules() const;
  /// The rules that find the most matches among all records for the fewest comparisons.
  std::vector<KeyRule> best_rules(std::span<const JudgedPair> pairs) const;

 private:
  struct Part {
    KeyPart part;
    double collides;               ///< The share of all pairs of records that have it in common.
    std::vector<uint32_t> hashes;  ///< For each sampled record.
  };
  /// A set of parts, one bit each.
  using Mask = uint64_t;

  class RuleTable;

  std::vector<Mask> broad_masks() const;
  Mask best_yielding(const RuleTable& seen, const RuleTable& gain) const;
  std::vector<Mask> shared_parts(std::span<const JudgedPair> pairs) const;
  double collides(Mask parts) const;
  KeyRule rule_of(Mask parts) const;

  const Encoded& records_;
  size_t sampled_;
  const Workers& workers_;
  std::vector<KeyRule> fixed_rules_;  ///< Those that give several keys.
  std::vector<Part> parts_;
};

}  // namespace reconciler::match
