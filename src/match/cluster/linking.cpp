#include "cluster/linking.hpp"

#include <algorithm>
#include <cmath>

#include "blocking/candidates.hpp"
#include "blocking/screen.hpp"
#include "cluster/neighbourhood.hpp"
#include "support/disjoint_sets.hpp"

namespace reconciler::match {
namespace {

/// Up to this many records, keys are not needed.
constexpr size_t kCompareAllUpTo = 300;

/// A weak link still shows where to look, as pooled values may match where no one record does.
constexpr float kWeakestLink = -5;
/// Whether a pair scores more than this does not depend on the cluster sizes.
constexpr float kWeakestNearPair = -5.51;
constexpr uint32_t kLargestNeighbourhood = 60'000;
constexpr size_t kUnitsInStep = 512;

constexpr size_t kTrialBatches = 4;
constexpr size_t kLeastBatchesToScreen = 8 * kTrialBatches;
/// Fewer links are too few to show in how many ways records differ.
constexpr int kLeastLinksToScreen = 2000;

/// A block many times the size of a usual entity holds few matches for its pairs.
BlockLimit block_limit(const Parameters& parameters, size_t records) {
  constexpr double kEntitiesInBlock = 6;
  const double usual_entity = 1 + parameters.match_odds * static_cast<double>(records);
  return {.pairs = 500'000,
          .spared = static_cast<size_t>(std::min(kEntitiesInBlock * usual_entity, 1e6))};
}

/// The connected parts of the units, each under its first.
struct Parts {
  Buckets<Edge> edges;
  std::vector<uint32_t> units;
};

/// Among millions of records weak links connect nearly everything, so those that would make a part
/// too large are dropped.
Parts connect(size_t units, std::vector<Edge> edges) {
  DisjointSets sets(units);
  std::vector<uint32_t> sizes(units, 1);
  for (const bool strong : {true, false}) {
    for (size_t i = 0; i < edges.size(); ++i) {
      sets.expect(edges[std::min(i + 16, edges.size() - 1)].second);
      if ((edges[i].score > 0) != strong) continue;
      const auto [kept, gone] =
          std::minmax({sets.find(edges[i].first), sets.find(edges[i].second)});
      if (kept == gone || (!strong && sizes[kept] + sizes[gone] > kLargestNeighbourhood)) continue;
      sets.join(kept, gone);
      sizes[kept] += sizes[gone];
    }
  }
  const std::vector<uint32_t> part = std::move(sets).names();
  std::erase_if(edges, [&](const Edge& edge) {
    return edge.score <= 0 && part[edge.first] != part[edge.second];
  });
  const auto by_part = [&](auto put) {
    for (const Edge& edge : edges) put(part[edge.first], edge);
  };
  return {{units, by_part}, std::move(sizes)};
}

class Linker {
 public:
  Linker(const Parameters& parameters, const Encoded& records, const Bars& bars,
         const Settings& settings, const Run& run, const Workers& workers)
      : parameters_(parameters),
        records_(records),
        bars_(bars),
        threshold_(settings.threshold),
        one_per_source_(settings.one_per_source),
        workers_(workers),
        scorer_(parameters, records) {
    for (const auto& [first, second] : run.apart) {
      apart_.emplace(records.record_of(first), records.record_of(second));
      apart_.emplace(records.record_of(second), records.record_of(first));
    }
    form_units(run.together);
  }

  Clustering link(NearPairs* near_pairs) const {
    std::vector<Placement> placements(records_.size());
    for (uint32_t unit = 0; unit < placements.size(); ++unit) placements[unit] = {unit, 1};
    const Buckets<uint32_t> units(records_.size(), [&](auto put) {
      for (uint32_t record = 0; record < records_.size(); ++record) put(unit_of_[record], record);
    });
    const Ground ground{scorer_, records_, units, apart_, one_per_source_, bars_, threshold_};
    Parts parts = connect(records_.size(), find_edges(near_pairs));
    Buckets<Edge> ranked = parts.edges;
    for (uint32_t unit = 0; unit < records_.size(); ++unit)
      std::ranges::sort(ranked[unit], std::greater(), &Edge::score);
    std::vector<std::vector<DoubtfulPair>> doubtful(records_.size() / kUnitsInStep + 1);
    workers_.each("clustering", doubtful.size(), [&](size_t step) {
      std::vector<Part> own;
      const size_t end = std::min(records_.size(), (step + 1) * kUnitsInStep);
      for (uint32_t unit = step * kUnitsInStep; unit < end; ++unit) {
        if (!parts.edges[unit].empty()) own.push_back({unit, parts.units[unit], parts.edges[unit]});
      }
      doubtful[step] = cluster_neighbourhoods(ground, own, placements);
    });
    Clustering result{.cluster = std::vector<uint32_t>(records_.size()),
                      .confidence = std::vector<float>(records_.size())};
    workers_.in_chunks("clustering", records_.size(), [&](size_t, size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        const Placement& placement = placements[unit_of_[records_.record_of(row)]];
        result.cluster[row] = placement.cluster;
        result.confidence[row] = placement.confidence;
      }
    });
    result.doubtful = joined(doubtful);
    DisjointSets linked(records_.size());
    const auto link = [&](uint32_t a, uint32_t b, float probability) {
      if (placements[unit_of_[a]].cluster != placements[unit_of_[b]].cluster ||
          linked.find(a) == linked.find(b))
        return;
      linked.join(a, b);
      result.links.push_back({records_.row_of(a), records_.row_of(b), probability});
    };
    for (uint32_t record = 0; record < records_.size(); ++record) link(unit_of_[record], record, 1);
    for (uint32_t unit = 0; unit < records_.size(); ++unit) {
      for (const Edge& edge : ranked[unit])
        link(edge.first, edge.second, 1 / (1 + std::exp(-edge.score)));
    }
    return result;
  }

 private:
  /// Copies are one unit, and only the first of them is compared.
  void form_units(std::span<const RowPair> together) {
    DisjointSets sets(records_.size());
    compared_.reserve(records_.size());
    for (uint32_t record = 0; record < records_.size(); ++record) {
      const bool copy = record > 0 && !one_per_source_ && records_.are_copies(record - 1, record) &&
                        !apart_.contains(record - 1) && !apart_.contains(record);
      if (copy) sets.join(record - 1, record);
      if (!copy) compared_.push_back(record);
    }
    for (const auto& [a, b] : together) sets.join(records_.record_of(a), records_.record_of(b));
    unit_of_ = std::move(sets).names();
  }

  std::vector<Edge> find_edges(NearPairs* near_pairs) const {
    const bool known = near_pairs != nullptr && near_pairs->has_value();
    std::vector<Edge> edges = known ? rescored(**near_pairs) : find_near_pairs();
    if (near_pairs != nullptr && !known) {
      auto& pairs = near_pairs->emplace();
      for (const Edge& edge : edges) pairs.emplace_back(edge.first, edge.second);
    }
    for (Edge& edge : edges) edge = {unit_of_[edge.first], unit_of_[edge.second], edge.score};
    std::erase_if(edges, [](const Edge& edge) {
      return edge.score <= kWeakestLink || edge.first == edge.second;
    });
    return edges;
  }

  std::vector<Edge> rescored(std::span<const RowPair> pairs) const {
    std::vector<std::vector<Edge>> edges(Workers::chunk_count(pairs.size()));
    workers_.in_chunks("comparing", pairs.size(), [&](size_t chunk, size_t begin, size_t end) {
      edges[chunk] = edges_among({pairs.begin() + begin, pairs.begin() + end});
    });
    return joined(edges);
  }

  std::vector<Edge> find_near_pairs() const {
    if (compared_.size() > kCompareAllUpTo) return edges_among_candidates();
    std::vector<RowPair> pairs;
    for (size_t i = 0; i < compared_.size(); ++i) {
      for (size_t j = i + 1; j < compared_.size(); ++j)
        pairs.emplace_back(compared_[i], compared_[j]);
    }
    return edges_among(std::move(pairs));
  }

  /// In a large file, the first batches teach a screen which of the others' pairs to compare.
  std::vector<Edge> edges_among_candidates() const {
    const Candidates candidates(records_, compared_, parameters_.key_rules,
                                block_limit(parameters_, compared_.size()), workers_);
    std::vector<std::vector<Edge>> edges(candidates.batch_count());
    std::vector<std::vector<Screen::Example>> examples(std::min(edges.size(), kTrialBatches));
    workers_.each("comparing a few", examples.size(), [&](size_t batch) {
      edges[batch] = edges_among(candidates.batch(batch), &examples[batch]);
    });
    const auto trial = joined(examples);
    std::optional<Screen> screen;
    if (edges.size() > kLeastBatchesToScreen &&
        std::ranges::count(trial, true, &Screen::Example::is_link) >= kLeastLinksToScreen) {
      screen.emplace(records_, trial, workers_);
    }
    workers_.each("comparing", edges.size(), [&](size_t batch) {
      if (batch < examples.size()) return;
      auto pairs = candidates.batch(batch);
      if (screen) screen->sift(pairs);
      edges[batch] = edges_among(std::move(pairs));
    });
    return joined(edges);
  }

  std::vector<Edge> edges_among(std::vector<RowPair> pairs,
                                std::vector<Screen::Example>* examples = nullptr) const {
    std::erase_if(pairs, [&](const RowPair& pair) {
      return one_per_source_ && records_.source(pair.first) == records_.source(pair.second);
    });
    std::vector<Edge> edges;
    const std::vector<float> scores = scorer_.scores(pairs);
    for (size_t i = 0; i < pairs.size(); ++i) {
      if (examples != nullptr) examples->push_back({pairs[i], scores[i] > kWeakestNearPair});
      if (scores[i] > kWeakestNearPair)
        edges.push_back({pairs[i].first, pairs[i].second, scores[i]});
    }
    return edges;
  }

  const Parameters& parameters_;
  const Encoded& records_;
  const Bars& bars_;
  double threshold_;
  bool one_per_source_;
  const Workers& workers_;
  Scorer scorer_;
  std::unordered_multimap<uint32_t, uint32_t> apart_;
  std::vector<uint32_t> compared_;
  std::vector<uint32_t> unit_of_;
};

}  // namespace

Clustering link_records(const Parameters& parameters, const Encoded& records, const Bars& bars,
                        const Settings& settings, const Run& run, const Workers& workers,
                        NearPairs* near_pairs) {
  return Linker(parameters, records, bars, settings, run, workers).link(near_pairs);
}

}  // namespace reconciler::match
