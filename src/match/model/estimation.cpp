#include "model/estimation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "blocking/candidates.hpp"
#include "model/constants.hpp"
#include "model/scorer.hpp"

namespace reconciler::match {
namespace {

/// For a level that a role is not known to have.
constexpr double kUnforeseen = 1e-5;

double sum_of(const LevelRates& rates) { return std::accumulate(rates.begin(), rates.end(), 0.0); }

struct Priors {
  LevelRates match = {}, chance = {};
};

Priors priors_of(const RoleTraits& role) {
  Priors priors;
  const double near_miss = std::min(role.collides, kMostNearMisses);
  for (size_t level = kVariant; level < kDifferent; ++level) {
    LevelPrior prior = prior_of(static_cast<Level>(level));
    if (kRungs.has(level))
      prior = {kTopRung.match, kTopRung.chance * std::pow(kRungGrowth, level - kWords90)};
    const bool has = role.levels.has(level);
    priors.match[level] = has ? prior.match : kUnforeseen;
    priors.chance[level] = has ? std::min(prior.chance * near_miss, kTopRung.match) : kUnforeseen;
    if (level == kOtherScript) priors.chance[level] = priors.match[level];
  }
  priors.match[kDifferent] = role.differs;
  priors.match[kSame] = 1 - sum_of(priors.match);
  priors.chance[kSame] = role.collides;
  priors.chance[kDifferent] = 1 - sum_of(priors.chance);
  return priors;
}

LevelRates smoothed(const LevelRates& counts, const LevelRates& prior, double imagined) {
  LevelRates rates;
  const double total = sum_of(counts) + imagined;
  for (size_t i = 0; i < kLevels; ++i) rates[i] = (counts[i] + prior[i] * imagined) / total;
  return rates;
}

/// Leaves out of a field's matches those that too few plain ones vouch for.
void drop_implausible(LevelRates& matches, Role role, LevelSet conflicts) {
  const bool is_identity = traits_of(role).nature == Nature::Identity;
  const auto conflicts_at = [&](size_t level) {
    return conflicts.has(level) || (is_identity && level >= kOtherDigit);
  };
  double plain = 0, agreeing = 0;
  for (size_t level = 0; level < kLevels; ++level) {
    if (conflicts_at(level)) continue;
    if (level < kInitial || level == kSwapped)
      plain += matches[level];
    else if (is_identity)
      matches[level] = std::min(matches[level], kMostLooseForPlain * plain);
    agreeing += matches[level];
  }
  for (size_t level = 0; level < kLevels; ++level) {
    if (conflicts_at(level))
      matches[level] =
          std::min((conflicts.has(level) && role != Role::GivenName ? kWeightOfConflict : 1) *
                       matches[level],
                   kMostConflictsForAgreeing * agreeing);
  }
}

void estimate_branches(Field& field, std::span<const double> branches) {
  double kept = 0, changed = 0;
  for (size_t level = 0; level < kLevels; ++level)
    (field.match[level] > field.chance[level] ? kept : changed) += branches[level];
  const double all = kept + changed + kImaginedMatches;
  field.kept_by_branches = 1 - changed / all;
  field.changed_by_branches = 1 - kept / all;
}

/// Gives the number of matches that it finds implausible.
double estimate_field(std::span<Field> fields, size_t index, const Tally& all,
                      const Expectation& expected) {
  Field& field = fields[index];
  const RoleTraits& role = traits_of(field.role);
  LevelRates matches, strangers;
  for (size_t level = 0; level < kLevels; ++level) {
    matches[level] = expected.matches.levels[index][level];
    strangers[level] =
        std::max(0.0, all.levels[index][level] - expected.related.levels[index][level]);
  }
  if (index == expected.guess.field) {
    for (size_t level = 0; level < kLevels; ++level)
      strangers[level] = std::min(strangers[level], expected.guess.most_strangers[level]);
  }

  const LevelRates found = matches;
  drop_implausible(matches, field.role, lasting_conflicts_of(field, fields));
  const bool tells_variants = may_name_a_variant(field, fields);
  for (size_t level = 0; level < kLevels; ++level) {
    if (tells_variants && names_another_variant(level))
      matches[level] = std::min(matches[level], kMostLooseForPlain * expected.guess.matches);
    const double surplus = expected.surplus.levels[index][level] - expected.chance_surplus;
    matches[level] = std::clamp(surplus, matches[level], found[level]);
  }

  field.coincidence = std::max(kLeastCoincidence,
                               1 - matches[kSame] / (all.levels[index][kSame] + kImaginedMatches));
  const Priors priors = priors_of(role);
  field.match = smoothed(matches, priors.match, kImaginedMatches);
  field.chance = smoothed(strangers, priors.chance, kImaginedPairs);
  for (size_t level = 0; level < kLevels; ++level) {
    // Where there are more such pairs than matches can account for, relatives are among them.
    const double excess = std::max(0.0, kWeightOfConflict * found[level] - matches[level]);
    field.proven[level] = std::max(0.0, matches[level] - excess - kUnprovenPairs) /
                          (sum_of(matches) + kImaginedMatches);
  }
  const auto alike = [](const LevelRates& rates) {
    return std::accumulate(rates.begin(), rates.begin() + kOtherScript, 0.0);
  };
  const bool is_constant = field.role == Role::Text && field.variety == 1;
  field.is_idle = role.nature == Nature::Circumstance &&
                  (is_constant || share_kept(alike(field.match), alike(field.chance)) < kLeastKept);
  estimate_branches(field, expected.branches.levels[index]);
  return sum_of(found) - sum_of(matches);
}

/// Relatives can only be told from matches where the records have something that they differ in.
bool can_tell(Kin kind, std::span<const Field> fields) {
  const bool has_given_name = has_role(fields, Role::GivenName),
             has_name = has_role(fields, Role::Name);
  if (kind == kHousemates) return has_given_name || has_name || has_role(fields, Role::BirthDate);
  if (kind == kBranches) return has_name;
  return has_given_name;
}

double tie_between(const Field& parent, const Field& child) {
  const Nature first = traits_of(parent.role).nature, second = traits_of(child.role).nature;
  // Things with like names are of one kind, and have like descriptions.
  if (parent.role == Role::Name && child.role == Role::Text) return kTiedLoosely;
  if (first != second) return 0;
  if (first == Nature::Circumstance) return kTiedLoosely;
  return first == Nature::Location || parent.role == child.role ? kTiedClosely : 0;
}

/// Identity is weighed first, and otherwise the rarer field, so nothing depends on itself.
bool may_depend(std::span<const Field> fields, uint32_t parent, uint32_t child) {
  const auto is_identity = [&](uint32_t field) {
    return traits_of(fields[field].role).nature == Nature::Identity &&
           fields[field].role != Role::Gender;
  };
  const auto rank = [&](uint32_t field) {
    return std::tuple(!is_identity(field), fields[field].chance[kSame], field);
  };
  return rank(parent) < rank(child) && !fields[parent].is_idle && !fields[child].is_idle &&
         (!is_identity(child) || fields[parent].role == fields[child].role);
}

Dependence dependence_of(std::span<const Field> fields, uint32_t parent, uint32_t child,
                         const Tally& all, const Expectation& expected) {
  const auto filled = [](const auto& row) { return row[kClose] + row[kLoose] + row[kFar]; };
  const double tie = tie_between(fields[parent], fields[child]);
  Dependence dependence{parent};
  for (const Nearness given : {kClose, kLoose}) {
    const auto &any = all.table(parent, child)[given],
               &related = expected.related.table(parent, child)[given];
    const double strangers = std::max(0.0, filled(any) - filled(related));
    const double imagined = tie > 0 ? kImaginedTies : kImaginedUntied;
    for (const Nearness own : {kClose, kLoose}) {
      const double chance = rate_of(fields[child].chance, own);
      const double beyond_chance =
          std::max(0.0, any[own] - related[own] - strangers * chance) / (1 - chance);
      const double implied =
          (beyond_chance + (own == kClose ? tie * imagined : 0)) / (strangers + imagined);
      dependence.implied[given][own] = implied < kLeastDependence ? 0 : std::min(implied, 1.0);
    }
  }
  const auto& after_differing = expected.matches.table(parent, child)[kFar];
  const double follows =
      (after_differing[kFar] + tie * kImaginedTies) / (filled(after_differing) + kImaginedTies);
  const bool together = tie > 0 && follows > rate_of(fields[child].match, kFar) + kLeastDependence;
  dependence.follows = together ? follows : 0;
  return dependence;
}

}  // namespace

void estimate(Parameters& parameters, const Tally& all, const Expectation& expected,
              Coverage coverage) {
  double dropped = 0, variants = 0;
  for (size_t index = 0; index < parameters.fields.size(); ++index) {
    const double implausible = estimate_field(parameters.fields, index, all, expected);
    dropped = std::max(dropped, implausible);
    if (may_name_a_variant(parameters.fields[index], parameters.fields))
      variants = std::max(variants, implausible);
  }

  const auto records = static_cast<double>(coverage.records);
  const double scale = pairs_among(coverage.records) / pairs_among(coverage.sampled);
  const double pairs = pairs_among(coverage.records) + kImaginedPairs;
  const double matches = std::max(0.0, expected.matches.pairs - dropped) * scale;
  parameters.match_odds = (matches + kImaginedMatches) / pairs;
  parameters.copy_odds = std::max(parameters.match_odds, 2 * kShareCopied / (records + 1));
  for (size_t kind = 0; kind < kKinds; ++kind) {
    double found = expected.kin[kind] * scale;
    if (kind == kHousemates) found = std::max(found, expected.guess.in_series * scale);
    if (kind == kNamesakes) found = std::min(found, kMostNamesakes * records);
    if (kind == kBranches) {
      const double surplus = expected.surplus.pairs - expected.chance_surplus;
      found =
          (expected.branches.pairs + variants - std::max(0.0, surplus - expected.matches.pairs)) *
          scale;
    }
    if (kind == kTwins) {
      const double housemates = expected.kin[kHousemates] * scale;
      found = std::clamp(found, kFewestTwins * housemates,
                         kMostTwins * housemates + kTwinsAmongAll * records);
    }
    const bool is_unseen = kind == kNamesakes && !has_role(parameters.fields, Role::BirthDate) &&
                           !has_role(parameters.fields, Role::Identifier);
    const double count =
        std::max(found, (is_unseen ? kUnseenNamesakes : kLeastKin[kind]) * matches) +
        (is_unseen ? kUnseenNamesakes : kImaginedKin[kind]) * kImaginedMatches;
    parameters.kin_odds[kind] =
        can_tell(static_cast<Kin>(kind), parameters.fields) ? count / pairs : 0;
  }
}

void estimate_dependences(std::span<Field> fields, const Tally& all, const Expectation& expected) {
  for (uint32_t child = 0; child < fields.size(); ++child) {
    fields[child].dependences.clear();
    for (uint32_t parent = 0; parent < fields.size(); ++parent) {
      if (!may_depend(fields, parent, child)) continue;
      const Dependence found = dependence_of(fields, parent, child, all, expected);
      if (found.follows > 0 || found.implied != Dependence().implied)
        fields[child].dependences.push_back(found);
    }
  }
}

void set_priors(Parameters& parameters, size_t records) {
  const Expectation nothing(parameters.fields.size());
  estimate(parameters, nothing.matches, nothing, {records, records});
  estimate_dependences(parameters.fields, nothing.matches, nothing);
}

}  // namespace reconciler::match
