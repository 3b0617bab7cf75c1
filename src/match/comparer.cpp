#include "reconciler/match/comparer.hpp"

#include <cmath>
#include <numbers>

#include "blocking/candidates.hpp"
#include "cluster/distance_rule.hpp"
#include "model/scorer.hpp"
#include "roles/levels.hpp"

namespace reconciler::match {

struct Comparer::State {
  State(const Records& all, Model fixed)
      : records(all),
        model(std::move(fixed)),
        encoded(encode(records, model.parameters(), Workers({}, records.size()))),
        scorer(model.parameters(), encoded) {}

  std::vector<uint32_t> group_of(std::span<const uint32_t> rows) const {
    std::vector<uint32_t> group;
    for (const uint32_t row : rows) group.push_back(encoded.record_of(row));
    return group;
  }

  const Records& records;
  Model model;
  Encoded encoded;
  Scorer scorer;
};

Comparer::Comparer(const Records& records, const Model& model)
    : state_(std::make_unique<State>(records, model)) {}

Comparer::~Comparer() = default;

std::vector<uint64_t> Comparer::keys(uint32_t row) const {
  const Parameters& parameters = state_->model.parameters();
  std::vector<uint64_t> keys;
  if (const auto& rule = parameters.distance_rule) {
    if (const uint64_t key = distance_key(*rule, state_->records, row)) keys.push_back(key);
  }
  const uint32_t record = state_->encoded.record_of(row);
  for (size_t rule = 0; rule < parameters.key_rules.size(); ++rule) {
    if (const uint64_t key = key_of(state_->encoded, record, parameters.key_rules[rule]))
      keys.push_back(mix(key + rule));
  }
  return keys;
}

Explanation Comparer::explain(std::span<const uint32_t> first,
                              std::span<const uint32_t> second) const {
  const Parameters& parameters = state_->model.parameters();
  if (const auto& rule = parameters.distance_rule) {
    return explain_distance(*rule, state_->records, first, second);
  }
  std::array<Finding, kMaxFields> findings;
  const double size_prior = state_->scorer.size_prior(first.size(), second.size());
  const double score =
      state_->scorer.score(state_->group_of(first), state_->group_of(second), findings.data()) +
      size_prior;

  Explanation result{.prior = std::log2(parameters.match_odds) + size_prior / std::numbers::ln2,
                     .score = score / std::numbers::ln2,
                     .probability = 1 / (1 + std::exp(-score))};
  double rest = result.score - result.prior;
  const auto text_of = [](const Value* value) { return std::string(value ? value->text() : ""); };
  for (size_t field = 0; field < parameters.fields.size(); ++field) {
    const Finding& found = findings[field];
    result.fields.push_back({parameters.fields[field].name, text_of(found.first),
                             text_of(found.second), std::string(name_of(found.level)),
                             std::log2(found.ratio)});
    rest -= result.fields.back().weight;
  }
  // Copies match however common their values are, which amounts to a better prior.
  (rest > 0 ? result.prior : result.relatives) += rest;
  return result;
}

}  // namespace reconciler::match
