#pragma once

#include <span>
#include <vector>

#include "blocking/key_choice.hpp"

namespace reconciler::match {

/// Compared pairs that stand for all pairs of some records: every candidate, then the pairs that
/// are labelled, and then a few of the others, drawn at random.
struct PairSample {
  std::vector<JudgedPair> pairs;
  std::vector<float> weights;             ///< The number of pairs that each stands for.
  std::vector<Observation> observations;  ///< For each pair, one for each field.
  size_t fields = 0;
  size_t candidates = 0, labels = 0;
  size_t records = 0;  ///< It is of the first this many.

  const Observation* of(size_t pair) const { return observations.data() + pair * fields; }
  bool is_label(size_t pair) const { return pair - candidates < labels; }
  bool is_drawn(size_t pair) const { return pair >= candidates + labels; }
};

/// How many records to learn from. They are in random order, so the first will do.
size_t records_to_sample(size_t count);

PairSample sample_pairs(const Parameters& parameters, const Encoded& records, size_t count,
                        std::span<const KeyRule> rules, const Run& run, const Workers& workers);

}  // namespace reconciler::match
