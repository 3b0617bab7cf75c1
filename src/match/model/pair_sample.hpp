#pragma once

#include <span>
#include <vector>

#include "blocking/key_choice.hpp"
#include "model/scorer.hpp"

namespace reconciler::match {

/// Compared pairs that stand for all pairs of some records: every candidate, followed by a few of
/// the other pairs, drawn at random.
struct PairSample {
  std::vector<JudgedPair> pairs;
  std::vector<Observation> observations;  ///< For each pair, one for each field.
  size_t fields = 0;
  size_t candidates = 0;
  double drawn_weight = 0;  ///< The number of pairs that each drawn one stands for.
  double all_pairs = 0;

  const Observation* of(size_t pair) const { return observations.data() + pair * fields; }
  double weight(size_t pair) const { return pair < candidates ? 1 : drawn_weight; }
};

/// The records to learn from, ascending: all of them, or enough of a large file.
std::vector<uint32_t> sample_records(size_t count);

PairSample sample_pairs(const Parameters& parameters, const Encoded& records,
                        std::span<const uint32_t> members, std::span<const KeyRule> rules,
                        const Workers& workers);

}  // namespace reconciler::match
