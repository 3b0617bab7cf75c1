#pragma once

#include "schema/encoded.hpp"

namespace reconciler::match {

/// Learns the rates, odds and key rules of a model whose fields are planned and counted.
void train(Parameters& parameters, const Encoded& records, bool one_per_source, const Run& run,
           const Workers& workers);

}  // namespace reconciler::match
