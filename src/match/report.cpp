#include "reconciler/match/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/parameters.hpp"

namespace reconciler::match {
namespace {

constexpr size_t kListedClusters = 5;

FieldReport describe(const Field& field) {
  FieldReport described{field.name, field.role};
  for (const Reading& reading : field.readings)
    std::ranges::copy(reading.columns, std::back_inserter(described.columns));
  for (size_t level = 0; level < kLevels; ++level) {
    if (level != kSame && level != kDifferent && !traits_of(field.role).levels.has(level)) continue;
    const double match = field.match[level];
    described.levels.push_back({std::string(name_of(static_cast<Level>(level))),
                                field.is_idle ? 0 : std::log2(match / field.chance[level]), match});
  }
  return described;
}

std::vector<ClusterReport> joined_clusters(const Clustering& clustering) {
  std::vector<ClusterReport> clusters(clustering.cluster_count);
  for (uint32_t row = 0; row < clustering.cluster.size(); ++row) {
    ClusterReport& cluster = clusters[clustering.cluster[row]];
    if (cluster.rows++ == 0) cluster = {clustering.cluster[row], row, 1, 1};
    cluster.confidence = std::min(cluster.confidence, clustering.confidence[row]);
  }
  std::erase_if(clusters, [](const ClusterReport& cluster) { return cluster.rows == 1; });
  return clusters;
}

template <class Rank>
std::vector<ClusterReport> first_by(const std::vector<ClusterReport>& clusters, Rank rank) {
  std::vector<ClusterReport> first(std::min(kListedClusters, clusters.size()));
  std::partial_sort_copy(clusters.begin(), clusters.end(), first.begin(), first.end(),
                         [&](const ClusterReport& a, const ClusterReport& b) {
                           return std::pair(rank(a), a.cluster) < std::pair(rank(b), b.cluster);
                         });
  return first;
}

std::vector<std::string> warnings_on(const Report& report, const Matching& matching) {
  constexpr double kManyWrong = 0.05;
  constexpr size_t kMany = 50;
  const Clustering& clustering = matching.clustering;
  const size_t rows = clustering.cluster.size(), joins = clustering.links.size();
  std::vector<std::string> warnings;
  if (!report.largest.empty() && report.largest[0].rows > std::max(kMany, rows / 10)) {
    warnings.push_back(fmt::format(
        "One cluster holds {} of the {} records. Check that they are one, and not a placeholder.",
        report.largest[0].rows, rows));
  }
  if (report.expected_wrong_joins > std::max(1.0, kManyWrong * static_cast<double>(joins))) {
    warnings.push_back(
        fmt::format("About {:.0f} of the {} joins are expected to be wrong. Raise the threshold.",
                    report.expected_wrong_joins, joins));
  }
  if (clustering.doubtful.size() > std::max(kMany, joins)) {
    warnings.push_back(fmt::format(
        "More pairs are doubtful ({}) than joined ({}), so these columns seldom settle the matter.",
        clustering.doubtful.size(), joins));
  }
  return warnings;
}

}  // namespace

Report report(const Records& /*records*/, const Matching& matching, const Settings& /*settings*/) {
  const auto clusters = joined_clusters(matching.clustering);
  Report result{.largest = first_by(clusters, [](const auto& c) { return -int64_t{c.rows}; }),
                .weakest = first_by(clusters, [](const auto& c) { return c.confidence; })};
  for (const Field& field : matching.model.parameters().fields)
    result.fields.push_back(describe(field));
  for (const ScoredPair& link : matching.clustering.links)
    result.expected_wrong_joins += 1 - link.probability;
  result.warnings = warnings_on(result, matching);
  return result;
}

}  // namespace reconciler::match
