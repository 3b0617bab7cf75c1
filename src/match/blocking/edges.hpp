#pragma once

#include <vector>

#include "model/observer.hpp"
#include "model/scorer.hpp"

namespace reconciler::match {

/// Two records that may be one entity.
struct Edge {
  uint32_t first;
  uint32_t second;
  float odds;
};

/// Greater odds are held as these, which stand for a decision.
inline constexpr float kCertainOdds = 1e30F;

/// Compares the candidates, and gives those with at least these odds, in the order of their
/// records.
std::vector<Edge> find_edges(const Parameters& parameters, const Encoded& records,
                             const Scorer& scorer, bool one_per_source, double least_odds,
                             const Workers& workers);

}  // namespace reconciler::match
