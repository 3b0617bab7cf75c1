#include "cluster/linking.hpp"

#include <algorithm>

#include "cluster/growth.hpp"
#include "reconciler/match/disjoint_sets.hpp"
#include "support/sorting.hpp"

namespace reconciler::match {
namespace {

/// An edge with this share of the least doubtful odds can still sway a join as a rival.
constexpr double kWeakestEdge = 0.5;

/// The edges of each connected part, under its first record.
Buckets<Edge> neighbourhoods_of(size_t records, const std::vector<Edge>& edges) {
  DisjointSets sets(records);
  for (size_t i = 0; i < edges.size(); ++i) {
    sets.expect(edges[std::min(i + 16, edges.size() - 1)].second);
    sets.join(edges[i].first, edges[i].second);
  }
  const std::vector<uint32_t> part = std::move(sets).names();
  return {records, [&](auto put) {
            for (const Edge& edge : edges) put(part[edge.first], edge);
          }};
}

class Linker {
 public:
  Linker(const Parameters& parameters, const Encoded& records, const Settings& settings,
         const Workers& workers)
      : parameters_(parameters),
        records_(records),
        settings_(settings),
        workers_(workers),
        observer_(parameters, records),
        scorer_(parameters, settings.one_per_source) {}

  Clustering link(const Bars& bars, const Run& run) {
    grow_clusters(neighbourhoods_of(records_.size(), edges_with(run.together)), bars);
    result_.cluster.resize(records_.row_count());
    result_.confidence.resize(records_.row_count());
    workers_.in_chunks("clustering", records_.row_count(), [&](size_t, size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        const Membership& member = members_[records_.record_of(row)];
        result_.cluster[row] = records_.row_of(member.cluster);
        result_.confidence[row] = member.confidence;
      }
    });
    place_copies();
    return std::move(result_);
  }

 private:
  std::vector<Edge> edges_with(std::span<const RowPair> together) const {
    const double least_odds = kWeakestEdge * odds_of(doubtful_from(settings_.threshold));
    auto edges =
        find_edges(parameters_, records_, scorer_, settings_.one_per_source, least_odds, workers_);
    for (const auto& [a, b] : together)
      edges.push_back({records_.record_of(a), records_.record_of(b), kCertainOdds});
    return edges;
  }

  void grow_clusters(Buckets<Edge> neighbourhoods, const Bars& bars) {
    members_.reserve(records_.size());
    std::vector<Marks> marks;
    for (uint32_t record = 0; record < records_.size(); ++record) {
      members_.push_back({record, record});
      if (!bars.empty()) marks.push_back(bars.marks_of(records_.row_of(record)));
    }
    const bool only_names = std::ranges::all_of(parameters_.fields, [](const Field& field) {
      return field.role == Role::Name || traits_of(field.role).nature == Nature::Circumstance;
    });
    const Grower::Shared shared{records_,   observer_, scorer_, settings_.threshold,
                                only_names, members_,  marks};
    std::vector<std::vector<ScoredPair>> links(Workers::chunk_count(records_.size())),
        doubtful(links.size());
    workers_.in_chunks("clustering", records_.size(), [&](size_t chunk, size_t begin, size_t end) {
      Grower grower(shared);
      for (size_t first = begin; first < end; ++first) {
        for (const Edge& edge : neighbourhoods[std::min(first + 8, end - 1)])
          prefetch(&members_[edge.second]);
        if (!neighbourhoods[first].empty()) grower.grow(neighbourhoods[first]);
      }
      links[chunk] = between_rows(std::move(grower.links));
      doubtful[chunk] = between_rows(std::move(grower.doubtful));
    });
    result_.links = joined(links);
    result_.doubtful = joined(doubtful);
  }

  std::vector<ScoredPair> between_rows(std::vector<ScoredPair> pairs) const {
    for (ScoredPair& pair : pairs)
      pair = {records_.row_of(pair.first), records_.row_of(pair.second), pair.probability};
    return pairs;
  }

  float probability_of_copies(uint32_t record) const {
    std::array<Observation, kMaxFields> seen;
    const RowPair itself(record, record);
    observer_.observe({&itself, 1}, seen.data());
    return static_cast<float>(probability_of(
        std::max(scorer_.weigh_copies(seen.data()).odds(), scorer_.weigh(seen.data()).odds())));
  }

  /// Copies go where their first row does. If that is nowhere, and they say too little to be one
  /// entity, each stays alone.
  void place_copies() {
    std::vector<ScoredPair> link_of(records_.row_count() > records_.size() ? records_.row_count()
                                                                           : 0);
    for (size_t i = link_of.empty() ? 0 : result_.links.size(); i-- > 0;) {
      const auto [a, b, probability] = result_.links[i];
      link_of[a] = {a, b, probability};
      link_of[b] = {b, a, probability};
    }
    for (uint32_t record = 0; record < records_.size(); ++record) {
      const auto rows = records_.rows_of(record);
      if (rows.size() == 1) continue;
      const float probability = probability_of_copies(record);
      const bool are_one = probability >= settings_.threshold,
                 is_alone = link_of[rows[0]].probability == 0;
      for (const uint32_t row : rows) {
        if (is_alone)
          result_.confidence[row] =
              are_one ? probability : std::min(result_.confidence[row], 1 - probability);
        if (row == rows[0]) continue;
        if (are_one) {
          result_.links.push_back({rows[0], row, probability});
        } else if (!is_alone) {
          result_.links.push_back({row, link_of[rows[0]].second, link_of[rows[0]].probability});
        } else {
          result_.cluster[row] = row;
          if (probability >= doubtful_from(settings_.threshold))
            result_.doubtful.push_back({rows[0], row, probability});
        }
      }
    }
  }

  const Parameters& parameters_;
  const Encoded& records_;
  const Settings& settings_;
  const Workers& workers_;
  Observer observer_;
  Scorer scorer_;
  std::vector<Membership> members_;
  Clustering result_;
};

}  // namespace

Clustering link_records(const Parameters& parameters, const Encoded& records, const Bars& bars,
                        const Settings& settings, const Run& run, const Workers& workers) {
  return Linker(parameters, records, settings, workers).link(bars, run);
}

}  // namespace reconciler::match
