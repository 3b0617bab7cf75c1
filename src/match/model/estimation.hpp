#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/parameters.hpp"

// From numbers of pairs to a model's rates, with priors where the numbers are small.
namespace reconciler::match {

/// Numbers of pairs at each level, for each context of one field.
using PairCounts = std::array<LevelRates, kContexts>;

/// The expected numbers of pairs, for one field in one context.
struct Tally {
  LevelRates matches = {};
  LevelRates relatives = {};
  double shared = 0;  ///< The relatives who have the value in common.
};

struct Expectation {
  explicit Expectation(size_t field_count) : fields(field_count) {}
  void add(const Expectation& other);

  std::vector<std::array<Tally, kContexts>> fields;
  double matches = 0;
  double relatives = 0;
};

/// Sets the rates and odds that learning starts from.
void set_priors(Parameters& parameters);

/// Sets what unrelated pairs do: those of `all` that are neither matches nor relatives.
void estimate_chance(Parameters& parameters, std::span<const PairCounts> all,
                     const Expectation& expectation);

/// Sets what matches and relatives do, and how many of them there are.
void estimate_matches(Parameters& parameters, double all_pairs, const Expectation& expectation);

}  // namespace reconciler::match
