#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "cluster/bars.hpp"
#include "model/scorer.hpp"
#include "reconciler/match/matcher.hpp"
#include "support/sorting.hpp"

namespace reconciler::match {

/// Two units that may be one entity, with the score of the records that link them.
struct Edge {
  uint32_t first;
  uint32_t second;
  float score;
};

/// Units that edges connect to each other and to no others.
struct Part {
  uint32_t first_unit;
  uint32_t units;
  std::span<Edge> edges;
};

/// What all neighbourhoods share. A unit is a set of records that stay together, named after its
/// first; most are a single record.
struct Ground {
  const Scorer& scorer;
  const Encoded& records;
  const Buckets<uint32_t>& units;
  const std::unordered_multimap<uint32_t, uint32_t>& apart;  ///< Records, both ways round.
  bool one_per_source;
  const Bars& bars;
  double threshold;
};

struct Placement {
  uint32_t cluster;  ///< Named after one of its units.
  float confidence;
};

/// Clusters the units of each part, sets their placements, and gives
/// their doubtful pairs.
std::vector<DoubtfulPair> cluster_neighbourhoods(const Ground& ground, std::span<const Part> parts,
                                                 std::span<Placement> placements);

}  // namespace reconciler::match
