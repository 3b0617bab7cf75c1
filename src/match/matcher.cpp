#include "reconciler/match/matcher.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "cluster/distance_rule.hpp"
#include "cluster/linking.hpp"
#include "model/training.hpp"
#include "schema/fields.hpp"
#include "schema/inference.hpp"

namespace reconciler::match {
namespace {

/// Cluster sizes are learned from files of these sizes. Below, there are too few clusters; above,
/// clustering twice costs more than it gains.
constexpr size_t kSizesFrom = 200;
constexpr size_t kSizesUpTo = 200'000;

/// The number of clusters of each size, smoothed so that no size is ruled out.
std::vector<double> count_sizes(const Clustering& clustering) {
  constexpr size_t kLargest = 64;
  std::vector<uint32_t> size_of(clustering.cluster.size());
  for (const uint32_t cluster : clustering.cluster) ++size_of[cluster];
  std::vector<double> counts(kLargest + 1), sizes(kLargest + 1, 1);
  for (const uint32_t size : size_of) ++counts[std::min<size_t>(size, kLargest)];
  for (size_t size = 1; size <= kLargest; ++size) {
    if (size > 2) sizes[size] = std::min(1.0, sizes[size - 1] / 4);
    const size_t from = size - size / 4, to = std::min(kLargest, size + size / 4);
    for (size_t near = from; near <= to; ++near) {
      sizes[size] += counts[near] / static_cast<double>(to - from + 1);
    }
  }
  return sizes;
}

/// Numbers the clusters in order, and lists each doubt once.
Clustering finished(Clustering result, const Settings& settings) {
  std::vector<uint32_t> number(result.cluster.size());
  for (uint32_t& cluster : result.cluster) {
    if (number[cluster] == 0) number[cluster] = ++result.cluster_count;
    cluster = number[cluster] - 1;
  }
  std::ranges::stable_sort(result.doubtful, std::greater(), &DoubtfulPair::probability);
  std::set<std::tuple<bool, uint32_t, uint32_t>> listed;
  std::vector<DoubtfulPair> doubtful;
  for (DoubtfulPair pair : result.doubtful) {
    if (pair.first > pair.second) std::swap(pair.first, pair.second);
    const auto [a, b] = std::minmax(result.cluster[pair.first], result.cluster[pair.second]);
    const auto doubt = a == b ? std::tuple(true, pair.first, pair.second) : std::tuple(false, a, b);
    if (listed.insert(doubt).second) doubtful.push_back(pair);
  }
  result.doubtful = std::move(doubtful);
  result.joined_in_doubt.resize(result.cluster.size());
  for (ScoredPair& link : result.links) {
    if (link.first > link.second) std::swap(link.first, link.second);
    for (const uint32_t row : {link.first, link.second})
      result.joined_in_doubt[row] = result.confidence[row] < static_cast<float>(settings.threshold);
  }
  return result;
}

struct Learned {
  std::shared_ptr<Parameters> parameters = std::make_shared<Parameters>();
  std::optional<Encoded> records;  ///< None under a distance rule.
  NearPairs near_pairs;
};

Learned learn_and_encode(const Records& records, const Settings& settings, const Run& run,
                         const Workers& workers) {
  Learned learned;
  Parameters& parameters = *learned.parameters;
  parameters.records = records.size();
  parameters.nicknames = Nicknames(settings.nicknames);
  parameters.distance_rule = settings.distance_rule;
  auto columns = collect_spellings(records, workers);
  parameters.roles = infer_roles(records, columns, settings.roles, parameters.nicknames, workers);
  if (parameters.distance_rule) return learned;

  parameters.fields = plan_fields(records, columns, parameters.roles);
  auto values = read_fields(records, columns, parameters, workers);
  columns.clear();
  count_values(values, parameters.fields, workers);
  const Encoded& encoded = learned.records.emplace(records, std::move(values), parameters, workers);
  train(parameters, encoded, settings.one_per_source, workers);
  if (records.size() >= kSizesFrom && records.size() <= kSizesUpTo) {
    parameters.cluster_sizes = count_sizes(
        link_records(parameters, encoded, Bars(records, parameters.roles, settings, run), settings,
                     run, workers, &learned.near_pairs));
  }
  return learned;
}

}  // namespace

std::vector<std::vector<uint32_t>> Clustering::members() const {
  std::vector<std::vector<uint32_t>> rows(cluster_count);
  for (uint32_t row = 0; row < cluster.size(); ++row) rows[cluster[row]].push_back(row);
  return rows;
}

Model learn(const Records& records, const Settings& settings, const Run& run) {
  return Model(learn_and_encode(records, settings, run, Workers(run, records.size())).parameters);
}

Clustering cluster(const Records& records, const Model& model, const Settings& settings,
                   const Run& run) {
  const Workers workers(run, records.size());
  const Parameters& parameters = model.parameters();
  const Bars bars(records, parameters.roles, settings, run);
  if (const auto& rule = parameters.distance_rule) {
    return finished(link_by_distance(*rule, records, bars, run, workers), settings);
  }
  return finished(
      link_records(parameters, encode(records, parameters, workers), bars, settings, run, workers),
      settings);
}

Matching match(const Records& records, const Settings& settings, const Run& run) {
  const Workers workers(run, records.size());
  Learned learned = learn_and_encode(records, settings, run, workers);
  const Model model(learned.parameters);
  if (!learned.records) return {model, cluster(records, model, settings, run)};
  return {model, finished(link_records(model.parameters(), *learned.records,
                                       Bars(records, model.roles(), settings, run), settings, run,
                                       workers, learned.near_pairs ? &learned.near_pairs : nullptr),
                          settings)};
}

}  // namespace reconciler::match
