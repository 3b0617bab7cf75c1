#pragma once

#include "cluster/bars.hpp"
#include "schema/encoded.hpp"

namespace reconciler::match {

/// Clusters under a learned model. The result names each row's cluster by one of its rows.
Clustering link_records(const Parameters& parameters, const Encoded& records, const Bars& bars,
                        const Settings& settings, const Run& run, const Workers& workers);

}  // namespace reconciler::match
