#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "reconciler/base/parallel.hpp"
#include "reconciler/match/model.hpp"
#include "reconciler/match/records.hpp"
#include "reconciler/match/settings.hpp"

/// Finds the records that are the same entity, whatever their order and the number of threads.
namespace reconciler::match {

using RowPair = std::pair<uint32_t, uint32_t>;

struct Run {
  /// Decisions that outrank the model, and that it learns from. Where they contradict each other,
  /// `together` wins.
  std::vector<RowPair> together;
  std::vector<RowPair> apart;
  /// Called often, by one thread at a time, with the share of the stage that is done.
  /// Throwing from it cancels the run.
  std::function<void(std::string_view stage, double done)> progress;
  size_t threads = core_count();
};

struct ScoredPair {
  uint32_t first;
  uint32_t second;
  float probability;  ///< That they are the same.
};
using DoubtfulPair = ScoredPair;

struct Clustering {
  /// For each row. Clusters count from 0, in the order of their first rows.
  std::vector<uint32_t> cluster;
  /// For each row, the probability that it belongs where it is, be that alone.
  std::vector<float> confidence;
  size_t cluster_count = 0;
  /// Pairs for a person to look at, the likeliest first, given the rest of their clusters.
  std::vector<ScoredPair> doubtful;
  /// The pairs that hold the clusters together: one fewer than its rows for each.
  std::vector<ScoredPair> links;

  /// The rows of each cluster, ascending.
  std::vector<std::vector<uint32_t>> members() const;
};

struct Matching {
  Model model;
  Clustering clustering;
};

/// The role of each column, as `learn` would have it.
std::vector<ColumnRole> infer_roles(const Records& records, const Settings& settings = {});

/// Learns a model without labels. The fewer the records, the more it rests on priors, so one record
/// is enough to start with.
Model learn(const Records& records, const Settings& settings = {}, const Run& run = {});

/// Clusters with a fixed model. It serves a whole file as well as one new record with the clusters
/// of its candidates, for which it starts no threads. It uses the threshold, the rules and
/// `one_per_source` of the settings.
Clustering cluster(const Records& records, const Model& model, const Settings& settings = {},
                   const Run& run = {});

/// `learn`, then `cluster`, reading the records once.
Matching match(const Records& records, const Settings& settings = {}, const Run& run = {});

}  // namespace reconciler::match
