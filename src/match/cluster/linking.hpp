#pragma once

#include "cluster/bars.hpp"
#include "reconciler/match/matcher.hpp"
#include "schema/encoded.hpp"

namespace reconciler::match {

using NearPairs = std::optional<std::vector<RowPair>>;

/// Scores the candidates and clusters them. The clusters' numbers are below the number of rows, in
/// no order. To link the same records twice, with other cluster sizes, give both calls one
/// `near_pairs`: the first fills it, and the second compares no others.
Clustering link_records(const Parameters& parameters, const Encoded& records, const Bars& bars,
                        const Settings& settings, const Run& run, const Workers& workers,
                        NearPairs* near_pairs = nullptr);

}  // namespace reconciler::match
