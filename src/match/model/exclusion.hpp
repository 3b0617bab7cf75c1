#pragma once

#include <span>

#include "model/pair_sample.hpp"

namespace reconciler::match {

// Under `one_per_source`, a record has at most one partner in each other source.

/// Takes from the odds of each of some pairs what its records' other partners claim.
void let_partners_compete(const PairSample& sample, const Encoded& records,
                          std::span<const uint32_t> pairs, std::span<double> odds);

/// How many of the sample's pairs lie across sources for each that lies within one.
double across_for_within(const PairSample& sample, const Encoded& records);

/// `Parameters::lone_gain`, from the matches of a sample of this many records.
double lone_gain(const PairSample& sample, size_t records);

/// `Parameters::exclusive_gain`, from the sample's matches.
double exclusive_gain(const PairSample& sample, const Encoded& records);

}  // namespace reconciler::match
