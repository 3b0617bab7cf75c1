#include "linking.hpp"

#include <algorithm>

#include "candidates.hpp"
#include "disjoint_sets.hpp"
#include "neighbourhood.hpp"

namespace reconciler::match {
namespace {

/// Up to this many records, keys are not needed.
constexpr size_t kCompareAllUpTo = 300;

/// A weak link still shows where to look, as pooled values may match where no one record does.
constexpr float kWeakestLink = -5;
constexpr uint32_t kLargestNeighbourhood = 60'000;

/// A block many times the size of a usual entity holds few matches for its pairs.
BlockLimit block_limit(const Parameters& parameters, size_t records) {
  constexpr double kEntitiesInBlock = 6;
  const double usual_entity = 1 + parameters.match_odds * static_cast<double>(records);
  return {.pairs = 500'000,
          .spared = static_cast<size_t>(std::min(kEntitiesInBlock * usual_entity, 1e6))};
}

template <class Item>
std::vector<Item> joined(const std::vector<std::vector<Item>>& parts) {
  std::vector<Item> all;
  for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

/// Cuts the neighbourhoods into runs with about as many edges, and gives the runs' bounds.
std::vector<size_t> even_shares(const Buckets<Edge>& neighbourhoods) {
  constexpr size_t kEdgesInShare = 10'000;
  std::vector<size_t> starts = {0};
  for (size_t i = 0, edges = 0; i < neighbourhoods.size(); ++i) {
    edges += neighbourhoods[i].size();
    if (edges < kEdgesInShare) continue;
    starts.push_back(i + 1);
    edges = 0;
  }
  starts.push_back(neighbourhoods.size());
  return starts;
}

class Linker {
 public:
  Linker(const Parameters& parameters, const Encoded& records, bool one_per_source, const Run& run,
         const Workers& workers)
      : parameters_(parameters),
        records_(records),
        one_per_source_(one_per_source),
        workers_(workers),
        scorer_(parameters, records) {
    for (const auto& [first, second] : run.apart) {
      apart_.emplace(records.record_of(first), records.record_of(second));
      apart_.emplace(records.record_of(second), records.record_of(first));
    }
    form_units(run.together);
  }

  Clustering link() const {
    std::vector<Placement> placements(records_.size());
    for (uint32_t unit = 0; unit < placements.size(); ++unit) placements[unit] = {unit, 1};
    const Buckets<uint32_t> units(records_.size(), [&](auto put) {
      for (uint32_t record = 0; record < records_.size(); ++record) put(unit_of_[record], record);
    });
    const Ground ground{scorer_, records_, units, apart_, one_per_source_};
    Buckets<Edge> neighbourhoods = connect(score_candidates());
    const auto starts = even_shares(neighbourhoods);
    std::vector<std::vector<DoubtfulPair>> doubtful(starts.size() - 1);
    workers_.each("clustering", doubtful.size(), [&](size_t share) {
      for (size_t i = starts[share]; i < starts[share + 1]; ++i) {
        if (neighbourhoods[i].empty()) continue;
        std::ranges::copy(cluster_neighbourhood(ground, neighbourhoods[i], placements),
                          std::back_inserter(doubtful[share]));
      }
    });
    Clustering result;
    for (uint32_t row = 0; row < records_.size(); ++row) {
      const auto [cluster, confidence] = placements[unit_of_[records_.record_of(row)]];
      result.cluster.push_back(cluster);
      result.confidence.push_back(confidence);
    }
    result.doubtful = joined(doubtful);
    return result;
  }

 private:
  /// Copies are one unit, and only the first of them is compared.
  void form_units(std::span<const RowPair> together) {
    DisjointSets sets(records_.size());
    for (uint32_t record = 0; record < records_.size(); ++record) {
      const bool copy = record > 0 && !one_per_source_ && records_.are_copies(record - 1, record) &&
                        !apart_.contains(record - 1) && !apart_.contains(record);
      if (copy) sets.join(record - 1, record);
      if (!copy) compared_.push_back(record);
    }
    for (const auto& [a, b] : together) sets.join(records_.record_of(a), records_.record_of(b));
    for (uint32_t record = 0; record < records_.size(); ++record)
      unit_of_.push_back(sets.find(record));
  }

  std::vector<Edge> score_candidates() const {
    std::optional<Candidates> candidates;
    if (compared_.size() > kCompareAllUpTo) {
      candidates.emplace(records_, compared_, parameters_.key_rules,
                         block_limit(parameters_, compared_.size()), workers_);
    }
    std::vector<std::vector<Edge>> edges(Workers::chunk_count(compared_.size()));
    workers_.in_chunks("comparing", compared_.size(), [&](size_t chunk, size_t begin, size_t end) {
      std::vector<RowPair> pairs;
      for (size_t i = begin; i < end; ++i) {
        const uint32_t first = compared_[i];
        for (const uint32_t second :
             candidates ? candidates->after(first) : Group(compared_).subspan(i + 1)) {
          if (!one_per_source_ || records_.source(first) != records_.source(second))
            pairs.emplace_back(first, second);
        }
      }
      visit_pairs<RowPair>(records_, pairs, [&](size_t i) {
        const auto [first, second] = pairs[i];
        const auto score = static_cast<float>(scorer_.score(first, second));
        if (score > kWeakestLink && unit_of_[first] != unit_of_[second]) {
          edges[chunk].push_back({unit_of_[first], unit_of_[second], score});
        }
      });
    });
    return joined(edges);
  }

  /// The edges of each connected part, in the bucket of its first unit. Among millions of records
  /// weak links connect nearly everything, so those that would make a part too large are dropped.
  Buckets<Edge> connect(const std::vector<Edge>& edges) const {
    DisjointSets sets(records_.size());
    std::vector<uint32_t> sizes(records_.size(), 1);
    for (const bool strong : {true, false}) {
      for (const Edge& edge : edges) {
        if ((edge.score > 0) != strong) continue;
        const auto [kept, gone] = std::minmax({sets.find(edge.first), sets.find(edge.second)});
        if (kept == gone || (!strong && sizes[kept] + sizes[gone] > kLargestNeighbourhood))
          continue;
        sets.join(kept, gone);
        sizes[kept] += sizes[gone];
      }
    }
    return {records_.size(), [&](auto put) {
              for (const Edge& edge : edges) {
                const uint32_t part = sets.find(edge.first);
                if (edge.score > 0 || part == sets.find(edge.second)) put(part, edge);
              }
            }};
  }

  const Parameters& parameters_;
  const Encoded& records_;
  bool one_per_source_;
  const Workers& workers_;
  Scorer scorer_;
  std::unordered_multimap<uint32_t, uint32_t> apart_;
  std::vector<uint32_t> compared_;
  std::vector<uint32_t> unit_of_;
};

}  // namespace

Clustering link_records(const Parameters& parameters, const Encoded& records, bool one_per_source,
                        const Run& run, const Workers& workers) {
  return Linker(parameters, records, one_per_source, run, workers).link();
}

}  // namespace reconciler::match
