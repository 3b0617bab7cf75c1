#include "reconciler/match/comparer.hpp"

#include <fmt/format.h>

#include <cmath>

#include "blocking/keys.hpp"
#include "cluster/distance_rule.hpp"
#include "model/observer.hpp"
#include "model/scorer.hpp"

namespace reconciler::match {

struct Comparer::State {
  State(const Records& all, Model fixed, const Settings& settings)
      : records(all),
        model(std::move(fixed)),
        rules(settings.never_differ),
        bars(records, model.roles(), {.never_differ = rules}, {}),
        encoded(encode(records, model.parameters(), bars, {}, Workers({}, records.size()))),
        observer(model.parameters(), encoded),
        scorer(model.parameters(), settings.one_per_source) {}

  std::vector<uint32_t> group_of(std::span<const uint32_t> rows) const {
    std::vector<uint32_t> group;
    for (const uint32_t row : rows) group.push_back(encoded.record_of(row));
    std::ranges::sort(group);
    group.erase(std::unique(group.begin(), group.end()), group.end());
    return group;
  }

  Explanation weigh(std::span<const uint32_t> first, std::span<const uint32_t> second) const;

  const Records& records;
  Model model;
  std::vector<Rule> rules;
  Bars bars;
  Encoded encoded;
  Observer observer;
  Scorer scorer;
};

Comparer::Comparer(const Records& records, const Model& model, const Settings& settings)
    : state_(std::make_unique<State>(records, model, settings)) {}

Comparer::~Comparer() = default;

std::vector<uint64_t> Comparer::keys(uint32_t row) const {
  const Parameters& parameters = state_->model.parameters();
  std::vector<uint64_t> keys;
  if (const auto& rule = parameters.distance_rule) {
    if (const uint64_t key = distance_key(*rule, state_->records, row)) keys.push_back(key);
  }
  const uint32_t record = state_->encoded.record_of(row);
  for (size_t rule = 0; rule < parameters.key_rules.size(); ++rule) {
    const size_t before = keys.size();
    add_keys(state_->encoded, parameters.fields, record, parameters.key_rules[rule], keys);
    for (uint64_t& key : std::span(keys).subspan(before)) key = mix(key + rule);
  }
  return keys;
}

Explanation Comparer::explain(std::span<const uint32_t> first,
                              std::span<const uint32_t> second) const {
  const auto& rule = state_->model.parameters().distance_rule;
  Explanation result =
      rule ? explain_distance(*rule, state_->records, first, second) : state_->weigh(first, second);
  if (const auto bar = state_->bars.marks_of(first).clash_with(state_->bars.marks_of(second))) {
    result.probability = 0;
    result.objection = describe(*bar, state_->rules);
  }
  return result;
}

Explanation Comparer::State::weigh(std::span<const uint32_t> first,
                                   std::span<const uint32_t> second) const {
  const Parameters& parameters = model.parameters();
  const auto ours = group_of(first), theirs = group_of(second);
  std::array<Observation, kMaxFields> seen;
  std::array<RowPair, kMaxFields> sources;
  std::array<double, kMaxFields> ratios = {};
  observer.observe(ours, theirs, seen.data(), sources.data());
  const bool copies = ours.size() == 1 && ours == theirs &&
                      scorer.weigh_copies(seen.data()).odds() > scorer.weigh(seen.data()).odds();
  const Weighing weighing = copies ? scorer.weigh_copies(seen.data(), ratios.data())
                                   : scorer.weigh(seen.data(), ratios.data());

  Explanation result{.prior = std::log2(copies ? parameters.copy_odds : scorer.prior()),
                     .relatives = std::log2(weighing.odds() / weighing.match),
                     .score = std::log2(weighing.odds()),
                     .probability = probability_of(weighing.odds())};
  for (size_t field = 0; field < parameters.fields.size(); ++field) {
    const auto text_of = [&](uint32_t record) {
      return std::string(encoded.value(record, field).text());
    };
    result.fields.push_back({parameters.fields[field].name, text_of(sources[field].first),
                             text_of(sources[field].second),
                             std::string(name_of(seen[field].level)), std::log2(ratios[field])});
  }
  if (weighing.is_objected() && weighing.odds() < odds_of(kDefaultThreshold))
    result.objection = fmt::format("they differ in {}, as relatives do",
                                   parameters.fields[weighing.objection.field].name);
  return result;
}

}  // namespace reconciler::match
