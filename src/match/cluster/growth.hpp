#pragma once

#include <span>
#include <vector>

#include "blocking/edges.hpp"
#include "cluster/bars.hpp"

namespace reconciler::match {

/// Where a record is. The members of a cluster form a ring.
struct Membership {
  uint32_t cluster;  ///< Named after one of its records.
  uint32_t next;
  uint32_t size = 1;        ///< Of the cluster that is named after it.
  float confidence = 1;     ///< That it belongs there.
  uint32_t first_edge = 0;  ///< Among those of its neighbourhood, while that is grown.
};

/// Grows clusters from the surest edge down. An edge joins two of them if it reaches the threshold,
/// if they do so as wholes too, and if neither of its records fits about as well with a third that
/// they could not both join. One serves one thread.
class Grower {
 public:
  /// What all share. Each changes only the entries of its own neighbourhoods.
  struct Shared {
    const Encoded& records;
    const Observer& observer;
    const Scorer& scorer;
    double threshold;
    bool only_names;  ///< Whether no field but a thing's name says what a record is.
    std::span<Membership> members;
    std::span<Marks> marks;  ///< Of each cluster. Empty if nothing is barred.
  };

  explicit Grower(const Shared& shared) : shared_(shared), members_(shared.members) {}

  /// Takes a neighbourhood: edges that connect their records to each other and to no others.
  void grow(std::span<Edge> edges);

  // Between records.
  std::vector<ScoredPair> links;
  std::vector<ScoredPair> doubtful;

 private:
  /// Some of a cluster's records, or of two clusters'.
  struct Delegation {
    std::array<uint32_t, Observer::kMostOfGroup> records;
    size_t size = 0;
    operator Group() const { return {records.data(), size}; }
  };

  uint32_t cluster_of(uint32_t record) const { return members_[record].cluster; }
  uint32_t size_of(uint32_t record) const { return members_[cluster_of(record)].size; }
  std::span<const Edge> edges_of(uint32_t record) const;
  void index_edges(std::span<const Edge> edges);
  bool is_new_question(const Edge& edge);

  bool are_barred(uint32_t a, uint32_t b) const;
  bool are_all_linked(uint32_t a, uint32_t b) const;
  void delegate(uint32_t record, size_t most, Delegation& into) const;
  Weighing weigh_wholes(Group a, Group b, size_t size_a, size_t size_b) const;
  Weighing weigh_clusters(uint32_t a, uint32_t b) const;
  double odds_of_join(const Edge& edge) const;
  double best_instead_of(uint32_t record, uint32_t suitor) const;
  double best_odds_but(uint32_t record, uint32_t but) const;
  double strongest_rival(uint32_t record, uint32_t partner, double odds) const;
  double probability_of_join(const Edge& edge) const;
  void join(const Edge& edge, double probability);

  const Shared& shared_;
  std::span<Membership> members_;
  std::vector<Edge> directed_;  ///< Each edge both ways round, by first record and the best first.
  HashCounts asked_;            ///< The pairs of clusters that were weighed in this pass.
};

}  // namespace reconciler::match
