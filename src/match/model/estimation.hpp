#pragma once

#include "model/tally.hpp"

namespace reconciler::match {

/// The records of a sample, and of the file that it is from.
struct Coverage {
  size_t sampled = 0;
  size_t records = 0;
};

/// Sets all rates and odds to the priors, moved by what the sample is expected to hold. `all`
/// counts its pairs of any kind. With empty tallies, it sets the priors.
void estimate(Parameters& parameters, const Tally& all, const Expectation& expected,
              Coverage coverage);

/// The same for how the fields go together. It needs their rates.
void estimate_dependences(std::span<Field> fields, const Tally& all, const Expectation& expected);

/// Sets what is assumed before any pair of this many records is seen.
void set_priors(Parameters& parameters, size_t records);

}  // namespace reconciler::match
