#pragma once

#include "schema/encoded.hpp"

namespace reconciler::match {

/// Learns the fields' rates and parents, the prior odds and the key rules, without labels.
void train(Parameters& parameters, const Encoded& records, bool one_per_source,
           const Workers& workers);

}  // namespace reconciler::match
