#include "model/first_guess.hpp"

#include <algorithm>

#include "model/constants.hpp"
#include "model/objections.hpp"

namespace reconciler::match {
namespace {

/// The name, or else the field that strangers are least expected to share.
size_t leading_field(std::span<const Field> fields) {
  const auto rank = [](const Field& field) {
    return std::pair(field.role != Role::Name, traits_of(field.role).collides);
  };
  return std::ranges::min_element(fields, {}, rank) - fields.begin();
}

/// For each field, the levels that speak against a first guess.
std::vector<LevelSet> refutations(std::span<const Field> fields) {
  std::vector<LevelSet> sets;
  for (const Field& field : fields) {
    const Nature nature = traits_of(field.role).nature;
    const bool lasts = nature == Nature::Identity || nature == Nature::Location;
    sets.push_back(lasting_conflicts_of(field, fields) |
                   (lasts ? LevelSet{kOtherDigit, kOtherNumber, kDifferent} : LevelSet()));
  }
  return sets;
}

/// For each level, the share of its pairs that strangers do not account for.
LevelRates shares_beyond_strangers(const LevelRates& pairs, double in_series) {
  LevelRates shares = {};
  double strangers = pairs[kWords30];
  const auto beyond = [&](size_t level) {
    const double hidden = level > kTypo ? kHiddenInSeries * in_series : 0;
    return std::max(0.0, pairs[level] - strangers - hidden) / std::max(pairs[level], 1.0);
  };
  for (size_t level = kWords40; level >= kWords90; --level) {
    strangers = std::min(pairs[level], strangers / kRungGrowth);
    shares[level] = beyond(level);
  }
  // Names of one word have no rungs, but there the looser misspellings show how near strangers get.
  strangers = std::max(strangers, (pairs[kLookalike] + pairs[kTypos]) / kRungGrowth);
  for (size_t level = kTypo; level < kWords90; ++level) shares[level] = beyond(level);
  const double plain = pairs[kVariant] + shares[kTypo] * pairs[kTypo];
  for (const Level level : {kContained, kLookalike, kTypos})
    shares[level] = std::min(shares[level], plain / kRungGrowth / std::max(pairs[level], 1.0));
  shares[kSame] = shares[kVariant] = 1;
  return shares;
}

}  // namespace

Guess guess_matches(std::span<const Field> fields, PairSample& sample) {
  if (fields.empty() || are_about_people(fields)) return {};
  const size_t lead = leading_field(fields);
  const auto refuting = refutations(fields);
  const auto level_of = [&](size_t pair) {
    const Observation* seen = sample.of(pair);
    for (size_t field = 0; field < fields.size(); ++field) {
      // Equal names with something else different are as likely namesakes.
      if (refuting[field].has(seen[field].level) ||
          (seen[lead].level == kSame && seen[field].level == kDifferent))
        return kMissing;
    }
    return Level{seen[lead].level};
  };
  LevelRates pairs = {};
  double in_series = 0;
  for (size_t pair = 0; pair < sample.candidates; ++pair) {
    in_series += sample.of(pair)[lead].level == kOtherDigit ? 1 : 0;
    if (const Level level = level_of(pair); level != kMissing) ++pairs[level];
  }
  const LevelRates shares = shares_beyond_strangers(pairs, in_series);
  for (size_t pair = 0; pair < sample.candidates; ++pair) {
    if (const Level level = level_of(pair); level != kMissing)
      sample.pairs[pair].match = static_cast<float>(shares[level]);
  }
  std::vector<size_t> of_variants;
  for (size_t field = 0; field < fields.size(); ++field) {
    if (may_name_a_variant(fields[field], fields)) of_variants.push_back(field);
  }
  Guess guess{.field = lead, .in_series = in_series};
  for (size_t pair = 0; pair < sample.candidates; ++pair) {
    const Observation* seen = sample.of(pair);
    const auto differs = [&](size_t field) { return names_another_variant(seen[field].level); };
    const bool is_plain_slip = seen[lead].level != kSame && seen[lead].level < kInitial;
    if (is_plain_slip || std::ranges::none_of(of_variants, differs))
      guess.matches += sample.pairs[pair].match;
    if (const Level level = seen[lead].level; level != kMissing)
      guess.most_strangers[level] += 1 - sample.pairs[pair].match;
  }
  std::fill(guess.most_strangers.begin() + kWords30, guess.most_strangers.end(),
            std::numeric_limits<double>::infinity());
  return guess;
}

}  // namespace reconciler::match
