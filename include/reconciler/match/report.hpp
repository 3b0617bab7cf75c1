#pragma once

#include <string>
#include <vector>

#include "reconciler/match/comparer.hpp"
#include "reconciler/match/matcher.hpp"

/// What a person needs in order to judge a result.
namespace reconciler::match {

struct LevelWeight {
  std::string agreement;  ///< As in `FieldEvidence`.
  double bits;            ///< For a value that is as common as most.
  double among_matches;   ///< The share of matches that compare in this way.
};

struct FieldReport {
  std::string name;
  Role role;
  std::vector<std::string> columns;
  std::vector<LevelWeight> levels;
};

struct ClusterReport {
  uint32_t cluster;
  uint32_t first_row;
  uint32_t rows;
  float confidence;  ///< The least among its rows.
};

struct Report {
  std::vector<FieldReport> fields;  ///< None under a distance rule.
  /// How many rows the model expects to be in a cluster where they do not belong.
  double expected_wrong_joins = 0;
  std::vector<ClusterReport> largest;  ///< A few of those with several rows, the largest first.
  std::vector<ClusterReport> weakest;  ///< The same, the least sure first.
  std::vector<std::string> warnings;   ///< Sentences on what is implausible. They quote no cell.
};

Report report(const Records& records, const Matching& matching, const Settings& settings = {});

/// Why two rows ended up as they did.
struct Judgement {
  Explanation pair;  ///< The two on their own.
  bool together = false;
  std::vector<ScoredPair> path;  ///< If so, the links that lead from the first to the second.
  std::string verdict;           ///< A sentence.
};

/// Takes the settings and decisions that `matching` was made with.
Judgement judge(const Records& records, const Matching& matching, const Settings& settings,
                const Run& run, uint32_t first, uint32_t second);

}  // namespace reconciler::match
