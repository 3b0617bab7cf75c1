#pragma once

#include "encoded.hpp"
#include "reconciler/match/matcher.hpp"

namespace reconciler::match {

/// Scores the candidates and clusters them. The clusters' numbers are below the number of rows, in
/// no order.
Clustering link_records(const Parameters& parameters, const Encoded& records, bool one_per_source,
                        const Run& run, const Workers& workers);

}  // namespace reconciler::match
