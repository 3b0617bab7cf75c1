#pragma once

#include "model/pair_sample.hpp"
#include "model/tally.hpp"

namespace reconciler::match {

/// Gives the candidates a first probability, where records are about things.
///
/// A name alone cannot teach what it is worth, as nothing else says which pairs match. But
/// strangers thin out steadily as names get closer, so what a level holds beyond that are matches.
Guess guess_matches(std::span<const Field> fields, PairSample& sample);

}  // namespace reconciler::match
