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

/// A block many times the size of a usual entity holds few matches for its pairs.
BlockLimit block_limit(const Parameters& parameters, size_t records) {
  constexpr double kEntitiesInBlock = 6;
  const double usual_entity = 1 + parameters.match_odds * static_cast<double>(records);
  return {.pairs = 500'000,
          .spared = static_cast<size_t>(std::min(kEntitiesInBlock * usual_entity, 1e6))};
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
    std::vector<std::vector<DoubtfulPair>> doubtful(Workers::chunk_count(records_.size()));
    workers_.in_chunks("clustering", records_.size(), [&](size_t chunk, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        if (neighbourhoods[i].empty()) continue;
        std::ranges::copy(cluster_neighbourhood(ground, neighbourhoods[i], placements),
                          std::back_inserter(doubtful[chunk]));
      }
    });
    Clustering result;
    for (uint32_t row = 0; row < records_.size(); ++row) {
      const auto [cluster, confidence] = placements[unit_of_[records_.record_of(row)]];
      result.cluster.push_back(cluster);
      result.confidence.push_back(confidence);
    }
    for (const auto& part : doubtful) std::ranges::copy(part, std::back_inserter(result.doubtful));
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

  std::vector<std::vector<Edge>> score_candidates() const {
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
    return edges;
  }

  /// The edges of each connected part, in the bucket of its first unit.
  Buckets<Edge> connect(const std::vector<std::vector<Edge>>& edges) const {
    DisjointSets sets(records_.size());
    for (const auto& part : edges) {
      for (const Edge& edge : part) sets.join(edge.first, edge.second);
    }
    return {records_.size(), [&](auto put) {
              for (const auto& part : edges) {
                for (const Edge& edge : part) put(sets.find(edge.first), edge);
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
