#include "model/estimation.hpp"

#include <algorithm>
#include <numeric>

#include "model/priors.hpp"

namespace reconciler::match {
namespace {

// How many pairs each prior counts for.
constexpr double kMatchPriorPairs = 50;
constexpr double kChancePriorPairs = 5000;
constexpr double kOddsPriorPairs = 500;
constexpr double kContextPriorPairs = 5;

/// Relatives who share a personal field, as twins do a birth date, are at most this common.
constexpr double kMostSharedPersonal = 0.05;

constexpr double kLenientStart = 0.02;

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
  const auto discount = [&](Level level) {
    matches[level] = std::max(0.0, matches[level] - kUntrustedPairs);
  };
  if (is_anchor(role) || role == Role::Identifier) discount(kDifferent);
  discount(kOtherDigit);
  discount(kOtherNumber);
  return matches;
}

/// Without a limit, a family or a product line could pass for one badly recorded entity.
void limit_conflicts(LevelRates& match) {
  const auto limit = [&](Level level, double most) {
    match[kSame] += std::max(0.0, match[level] - most);
    match[level] = std::min(match[level], most);
  };
  limit(kFaint, 0.1);
  limit(kOtherDigit, 0.005);
  limit(kOtherNumber, 0.005);
  limit(kDifferent, 0.15);
  match[kDifferent] = std::max(match[kDifferent], 1e-4);  // Nor is any conflict beyond appeal.
}

void add_to(LevelRates& sum, const LevelRates& part) {
  for (size_t i = 0; i < kLevels; ++i) sum[i] += part[i];
}

/// In a small file the prior outweighs the pairs, and would let a likeness that most of them show
/// pass for rare. What matches cannot account for is therefore taken as chance.
void admit_common_likeness(LevelRates& chance, const PairCounts& all, size_t records) {
  constexpr double kMatchesPerRecord = 2;
  LevelRates pairs = {};
  for (const LevelRates& in_context : all) add_to(pairs, in_context);
  const double total = sum_of(pairs) + 1;
  const double prior_share = kChancePriorPairs / (kChancePriorPairs + total);
  for (size_t level = kVariant; level < kDifferent; ++level) {
    const double beyond_matches = pairs[level] - kMatchesPerRecord * static_cast<double>(records);
    chance[level] = std::max(chance[level], prior_share * beyond_matches / total);
  }
}

}  // namespace

void Expectation::add(const Expectation& other) {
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

void set_priors(Parameters& parameters) {
  bool named = false;
  for (Field& field : parameters.fields) {
    Rates rates = prior_rates(field.role);
    // Starting strict, a noisy file's worst records would be taken for twins and stay so.
    if (parameters.records >= kRecordsToLearnConflicts) {
      rates.match[kDifferent] = std::max(rates.match[kDifferent], kLenientStart);
      if (!is_anchor(field.role))
        rates.match[kOtherDigit] = rates.match[kOtherNumber] = kLenientStart;
    }
    field.rates.fill(rates);
    field.chance = field.rates[0].chance;
    named |= is_anchor(field.role);
  }
  parameters.match_odds = 1 / (static_cast<double>(parameters.records) + kOddsPriorPairs / 2);
  parameters.relative_odds = named ? parameters.match_odds : 0;
}

void estimate_chance(Parameters& parameters, std::span<const PairCounts> all,
                     const Expectation& expectation) {
  for (size_t index = 0; index < parameters.fields.size(); ++index) {
    Field& field = parameters.fields[index];
    PairCounts unrelated;
    LevelRates overall = {};
    for (size_t context = 0; context < kContexts; ++context) {
      const Tally& tally = expectation.fields[index][context];
      for (size_t level = 0; level < kLevels; ++level) {
        unrelated[context][level] = std::max(
            0.0, all[index][context][level] - tally.matches[level] - tally.relatives[level]);
      }
      add_to(overall, unrelated[context]);
    }
    field.chance = smoothed(overall, prior_rates(field.role).chance, kChancePriorPairs);
    admit_common_likeness(field.chance, all[index], parameters.records);
    for (size_t context = 0; context < kContexts; ++context) {
      field.rates[context].chance =
          context == kNoParent ? field.chance
                               : smoothed(unrelated[context], field.chance, kContextPriorPairs);
    }
  }
}

void estimate_matches(Parameters& parameters, double all_pairs, const Expectation& expectation) {
  for (size_t index = 0; index < parameters.fields.size(); ++index) {
    Field& field = parameters.fields[index];
    const Rates prior = prior_rates(field.role);
    LevelRates overall = {};
    for (const Tally& tally : expectation.fields[index]) {
      add_to(overall, trusted(tally.matches, field.role));
    }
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
  const double unrelated = all_pairs - expectation.matches - expectation.relatives;
  const auto odds = [&](double pairs) { return (pairs + 2) / (unrelated + kOddsPriorPairs); };
  parameters.match_odds = odds(expectation.matches);
  if (parameters.relative_odds > 0) parameters.relative_odds = odds(expectation.relatives);
}

}  // namespace reconciler::match
