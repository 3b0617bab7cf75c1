#include "training.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dependence.hpp"
#include "pair_sample.hpp"
#include "priors.hpp"

// Expectation-maximisation over three kinds of pair: matches, relatives and unrelated entities.
namespace reconciler::match {
namespace {

constexpr int kRounds = 14;
constexpr size_t kRecordsToStartLenient = 100;
constexpr double kLenientStart = 0.02;

// How many pairs each prior counts for.
constexpr double kMatchPriorPairs = 50;
constexpr double kChancePriorPairs = 5000;
constexpr double kOddsPriorPairs = 500;
constexpr double kContextPriorPairs = 5;

/// Relatives who share a personal field, as twins do a birth date, are at most this common.
constexpr double kMostSharedPersonal = 0.05;

double sum_of(const LevelRates& rates) { return std::accumulate(rates.begin(), rates.end(), 0.0); }

LevelRates smoothed(const LevelRates& counts, const LevelRates& prior, double prior_pairs) {
  LevelRates rates;
  const double total = sum_of(counts) + prior_pairs;
  for (size_t i = 0; i < kLevels; ++i) rates[i] = (counts[i] + prior[i] * prior_pairs) / total;
  return rates;
}

/// A few pairs of twins must not teach, all by themselves, that given names often differ.
LevelRates trusted(LevelRates matches, Role role) {
  constexpr double kUntrustedPairs = 3;
  if (is_anchor(role)) matches[kDifferent] = std::max(0.0, matches[kDifferent] - kUntrustedPairs);
  return matches;
}

/// Without a limit, a family or a product line could pass for one badly recorded entity.
void limit_conflicts(LevelRates& match) {
  const auto limit = [&](Level level, double most) {
    match[kSame] += std::max(0.0, match[level] - most);
    match[level] = std::min(match[level], most);
  };
  limit(kFaint, 0.1);
  limit(kOtherNumber, 0.005);
  limit(kDifferent, 0.15);
  match[kDifferent] = std::max(match[kDifferent], 1e-4);  // Nor is any conflict beyond appeal.
}

void add_to(LevelRates& sum, const LevelRates& part) {
  for (size_t i = 0; i < kLevels; ++i) sum[i] += part[i];
}

/// The expected numbers of pairs, for one field in one context.
struct Tally {
  LevelRates matches = {};
  LevelRates relatives = {};
  double shared = 0;
};

struct Expectation {
  std::vector<std::array<Tally, kContexts>> fields;
  double matches = 0;
  double relatives = 0;

  void add(const Expectation& other) {
    matches += other.matches;
    relatives += other.relatives;
    for (size_t field = 0; field < fields.size(); ++field) {
      for (size_t context = 0; context < kContexts; ++context) {
        Tally& sum = fields[field][context];
        const Tally& part = other.fields[field][context];
        add_to(sum.matches, part.matches);
        add_to(sum.relatives, part.relatives);
        sum.shared += part.shared;
      }
    }
  }
};

class Trainer {
 public:
  Trainer(Parameters& parameters, const Encoded& records, PairSample& sample, bool one_per_source,
          const Workers& workers)
      : parameters_(parameters),
        fields_(parameters.fields),
        records_(records),
        sample_(sample),
        one_per_source_(one_per_source),
        workers_(workers) {}

  void run() {
    live_.resize(sample_.candidates);
    std::iota(live_.begin(), live_.end(), 0);
    count_all_pairs();
    // Until it is known which fields repeat each other, only what unrelated pairs do is learned.
    update_chance(nothing_expected());
    update_chance(expect(true));
    choose_parents();
    update_chance(expect(true));
    for (int round = 0; round < kRounds; ++round) {
      if (round == 1) drop_hopeless_pairs();
      if (round == 3) choose_parents();
      const Expectation expectation = expect(round == 0);
      update_chance(expectation);
      update_matches(expectation);
    }
  }

 private:
  Expectation nothing_expected() const {
    return {.fields = decltype(Expectation::fields)(fields_.size())};
  }

  void count_all_pairs() {
    all_.assign(fields_.size(), {});
    for (size_t pair = 0; pair < sample_.pairs.size(); ++pair) {
      const Observation* seen = sample_.of(pair);
      for (size_t field = 0; field < fields_.size(); ++field) {
        if (seen[field].level == kMissing) continue;
        all_[field][context_of(fields_[field], seen)][seen[field].level] += sample_.weight(pair);
      }
    }
  }

  /// Whether the fields that agree carry more information than those that differ. One of unknown
  /// meaning may well differ in a match, as an order date does, so it objects half as much.
  bool mostly_agrees(const Observation* seen, std::span<const double> information) const {
    double balance = 0;
    for (size_t field = 0; field < fields_.size(); ++field) {
      if (seen[field].level < kSimilar) balance += information[field];
      if (seen[field].level == kDifferent)
        balance -= information[field] * (is_open(fields_[field].role) ? 0.5 : 1);
    }
    return balance > 0;
  }

  /// While `wary`, only pairs that mostly agree can be matches.
  Expectation expect(bool wary) {
    const Scorer scorer(parameters_, records_);
    std::vector<double> information;
    for (const Field& field : fields_) information.push_back(-std::log(field.chance[kSame]));
    Expectation total = nothing_expected();
    std::vector<Expectation> parts(Workers::chunk_count(live_.size()), total);
    unrelated_.resize(sample_.candidates);
    workers_.in_chunks("learning", live_.size(), [&](size_t chunk, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        JudgedPair& pair = sample_.pairs[live_[i]];
        const Observation* seen = sample_.of(live_[i]);
        const Likelihoods likelihoods = scorer.weigh(seen);
        const bool barred =
            (one_per_source_ && records_.source(pair.first) == records_.source(pair.second)) ||
            (wary && !mostly_agrees(seen, information));
        const double match = barred ? 0 : parameters_.match_odds * likelihoods.match;
        const double relatives = parameters_.relative_odds * likelihoods.relatives;
        const double sum = 1 + match + relatives;
        pair.match = match / sum;
        unrelated_[live_[i]] = 1 / sum;
        if (sum > 1.001) tally(parts[chunk], scorer, seen, match / sum, relatives / sum);
      }
    });
    for (const Expectation& part : parts) total.add(part);
    return total;
  }

  void tally(Expectation& into, const Scorer& scorer, const Observation* seen, double match,
             double relatives) const {
    into.matches += match;
    into.relatives += relatives;
    for (size_t field = 0; field < fields_.size(); ++field) {
      const Level level = seen[field].level;
      if (level == kMissing) continue;
      const Context context = context_of(fields_[field], seen);
      const double shared = fields_[field].rates[context].shared;
      const double if_shared = shared * scorer.ratio(field, context, seen[field]);
      Tally& tally = into.fields[field][context];
      tally.matches[level] += match;
      tally.relatives[level] += relatives;
      if (is_usual_for_relatives(fields_[field], level)) continue;
      tally.shared += relatives * if_shared / (if_shared + 1 - shared);
    }
  }

  void drop_hopeless_pairs() {
    std::erase_if(live_, [&](uint32_t pair) { return unrelated_[pair] > 1 - 1e-5; });
  }

  void update_chance(const Expectation& expectation) {
    for (size_t index = 0; index < fields_.size(); ++index) {
      Field& field = fields_[index];
      std::array<LevelRates, kContexts> unrelated;
      LevelRates overall = {};
      for (size_t context = 0; context < kContexts; ++context) {
        const Tally& tally = expectation.fields[index][context];
        for (size_t level = 0; level < kLevels; ++level) {
          unrelated[context][level] = std::max(
              0.0, all_[index][context][level] - tally.matches[level] - tally.relatives[level]);
        }
        add_to(overall, unrelated[context]);
      }
      field.chance = smoothed(overall, prior_rates(field.role).chance, kChancePriorPairs);
      for (size_t context = 0; context < kContexts; ++context) {
        field.rates[context].chance =
            context == kNoParent ? field.chance
                                 : smoothed(unrelated[context], field.chance, kContextPriorPairs);
      }
    }
  }

  void update_matches(const Expectation& expectation) {
    for (size_t index = 0; index < fields_.size(); ++index) {
      Field& field = fields_[index];
      const Rates prior = prior_rates(field.role);
      LevelRates overall = {};
      for (const Tally& tally : expectation.fields[index])
        add_to(overall, trusted(tally.matches, field.role));
      overall = smoothed(overall, prior.match, kMatchPriorPairs);
      for (size_t context = 0; context < kContexts; ++context) {
        const Tally& tally = expectation.fields[index][context];
        Rates& rates = field.rates[context];
        rates.match = smoothed(trusted(tally.matches, field.role), overall, kMatchPriorPairs);
        if (is_anchor(field.role)) limit_conflicts(rates.match);
        rates.shared = (tally.shared + prior.shared * kMatchPriorPairs) /
                       (sum_of(tally.relatives) + kMatchPriorPairs);
        if (is_personal(field.role)) rates.shared = std::min(rates.shared, kMostSharedPersonal);
      }
    }
    const double unrelated = sample_.all_pairs - expectation.matches - expectation.relatives;
    const auto odds = [&](double pairs) { return (pairs + 2) / (unrelated + kOddsPriorPairs); };
    parameters_.match_odds = odds(expectation.matches);
    if (parameters_.relative_odds > 0) parameters_.relative_odds = odds(expectation.relatives);
  }

  void choose_parents() {
    Dependence dependence(fields_.size());
    for (size_t pair = 0; pair < sample_.pairs.size(); ++pair) {
      dependence.add(sample_.of(pair), sample_.weight(pair), sample_.pairs[pair].match);
    }
    for (uint32_t field = 0; field < fields_.size(); ++field) {
      fields_[field].parents = dependence.parents_of(field, fields_);
    }
    count_all_pairs();
  }

  Parameters& parameters_;
  std::vector<Field>& fields_;
  const Encoded& records_;
  PairSample& sample_;
  bool one_per_source_;
  const Workers& workers_;
  std::vector<uint32_t> live_;  ///< The candidates that may still be matches or relatives.
  std::vector<float> unrelated_;
  std::vector<std::array<LevelRates, kContexts>> all_;  ///< The number of pairs of any kind.
};

void set_priors(Parameters& parameters) {
  bool named = false;
  for (Field& field : parameters.fields) {
    Rates rates = prior_rates(field.role);
    // Starting strict, a noisy file's worst records would be taken for twins and stay so.
    if (parameters.records >= kRecordsToStartLenient)
      rates.match[kDifferent] = std::max(rates.match[kDifferent], kLenientStart);
    field.rates.fill(rates);
    field.chance = field.rates[0].chance;
    named |= is_anchor(field.role);
  }
  parameters.match_odds = 1 / (static_cast<double>(parameters.records) + kOddsPriorPairs / 2);
  parameters.relative_odds = named ? parameters.match_odds : 0;
}

}  // namespace

void train(Parameters& parameters, const Encoded& records, bool one_per_source,
           const Workers& workers) {
  set_priors(parameters);
  const auto members = sample_records(records.size());
  const KeyChooser chooser(records, parameters.fields, members, workers);
  PairSample sample = sample_pairs(parameters, records, members, chooser.broad_rules(), workers);
  Trainer(parameters, records, sample, one_per_source, workers).run();
  parameters.key_rules = chooser.best_rules({sample.pairs.data(), sample.candidates});
}

}  // namespace reconciler::match
