#include "reconciler/match/matcher.hpp"

#include <algorithm>

#include "cluster/distance_rule.hpp"
#include "cluster/linking.hpp"
#include "model/training.hpp"
#include "schema/fields.hpp"
#include "schema/inference.hpp"

namespace reconciler::match {
namespace {

/// Numbers the clusters in the order of their first rows, and puts the likeliest doubts first.
Clustering finished(Clustering result) {
  std::vector<uint32_t> number(result.cluster.size());
  for (uint32_t& cluster : result.cluster) {
    if (number[cluster] == 0) number[cluster] = ++result.cluster_count;
    cluster = number[cluster] - 1;
  }
  for (auto* pairs : {&result.links, &result.doubtful}) {
    for (ScoredPair& pair : *pairs)
      std::tie(pair.first, pair.second) = std::minmax({pair.first, pair.second});
  }
  std::ranges::stable_sort(result.doubtful, std::greater(), &ScoredPair::probability);
  return result;
}

struct Learned {
  std::shared_ptr<Parameters> parameters = std::make_shared<Parameters>();
  std::optional<Bars> bars;
  std::optional<Encoded> records;  ///< None under a distance rule.
};

Learned learn_and_encode(const Records& records, const Settings& settings, const Run& run,
                         const Workers& workers) {
  Learned learned;
  Parameters& parameters = *learned.parameters;
  parameters.records = records.size();
  parameters.nicknames = Nicknames(settings.nicknames);
  parameters.distance_rule = settings.distance_rule;
  auto columns = collect_spellings(records, workers);
  parameters.roles = infer_roles(records, columns, settings.roles, workers);
  if (parameters.distance_rule) return learned;

  parameters.fields = plan_fields(records, columns, parameters.roles);
  auto values = read_fields(records, columns, parameters, workers);
  columns.clear();
  const Bars& bars = learned.bars.emplace(records, parameters.roles, settings, run);
  Ordering order = order_rows(records, values, parameters.roles, bars, run, workers);
  const std::vector<bool> is_first = order.firsts();
  workers.each("counting", values.size(),
               [&](size_t i) { count_values(values[i], is_first, parameters.fields[i]); });
  learned.records.emplace(records, std::move(values), std::move(order), parameters, workers);
  train(parameters, *learned.records, settings.one_per_source, run, workers);
  return learned;
}

}  // namespace

std::vector<std::vector<uint32_t>> Clustering::members() const {
  std::vector<std::vector<uint32_t>> rows(cluster_count);
  for (uint32_t row = 0; row < cluster.size(); ++row) rows[cluster[row]].push_back(row);
  return rows;
}

std::vector<ColumnRole> infer_roles(const Records& records, const Settings& settings) {
  const Workers workers({}, records.size());
  return infer_roles(records, collect_spellings(records, workers), settings.roles, workers);
}

Model learn(const Records& records, const Settings& settings, const Run& run) {
  return Model(learn_and_encode(records, settings, run, Workers(run, records.size())).parameters);
}

Clustering cluster(const Records& records, const Model& model, const Settings& settings,
                   const Run& run) {
  const Workers workers(run, records.size());
  const Parameters& parameters = model.parameters();
  const Bars bars(records, parameters.roles, settings, run);
  if (const auto& rule = parameters.distance_rule)
    return finished(link_by_distance(*rule, records, bars, run, workers));
  return finished(link_records(parameters, encode(records, parameters, bars, run, workers), bars,
                               settings, run, workers));
}

Matching match(const Records& records, const Settings& settings, const Run& run) {
  const Workers workers(run, records.size());
  const Learned learned = learn_and_encode(records, settings, run, workers);
  const Model model(learned.parameters);
  if (!learned.records) return {model, cluster(records, model, settings, run)};
  return {model, finished(link_records(model.parameters(), *learned.records, *learned.bars,
                                       settings, run, workers))};
}

}  // namespace reconciler::match
