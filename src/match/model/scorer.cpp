#include "model/scorer.hpp"

#include <algorithm>

#include "model/constants.hpp"

namespace reconciler::match {
namespace {

/// Keeps the product over all fields within a double.
constexpr double kGreatestRatio = 1e9;

/// Takes from a field's ratio what its parents have already said.
inline double given_parents(double ratio, double near_rate, Nearness own,
                            std::span<const Dependence> dependences, const Observation* seen) {
  double tie = 0;
  for (const Dependence& dependence : dependences) {
    const Nearness parent = nearness_of(seen[dependence.parent].level);
    if (own < kFar && parent < kFar) tie = std::max(tie, dependence.implied[parent][own]);
    if (own == kFar && parent == kFar) tie = std::max(tie, dependence.follows);
  }
  if (own == kFar) return std::max(ratio, std::min(1.0, tie / near_rate));
  return tie == 0 || ratio <= 1 ? ratio
                                : std::max(1.0, ratio * near_rate / (near_rate + tie * ratio));
}

}  // namespace

double rate_of(const LevelRates& rates, Nearness nearness) {
  double sum = 0;
  for (size_t level = 0; level < kLevels; ++level) {
    if (nearness_of(static_cast<Level>(level)) == nearness) sum += rates[level];
  }
  return sum;
}

Scorer::Scorer(const Parameters& parameters, bool one_per_source)
    : parameters_(parameters),
      prior_(parameters.match_odds *
             (one_per_source ? parameters.exclusive_gain : parameters.lone_gain)),
      objections_(parameters, one_per_source),
      weights_(parameters.fields.size()),
      copy_weights_(parameters.fields.size()) {
  LevelRates always_same = {1};
  always_same[kGeneric] = 1;
  for (size_t index = 0; index < weights_.size(); ++index) {
    const Field& field = parameters.fields[index];
    if (field.is_idle) continue;
    for (size_t level = 0; level < kLevels; ++level)
      weights_[index][level] = weight_of(field, field.match, static_cast<Level>(level));
    for (const Level level : {kSame, kGeneric})
      copy_weights_[index][level] = weight_of(field, always_same, level);
  }
}

Scorer::Weight Scorer::weight_of(const Field& field, const LevelRates& match, Level level) {
  const double per_record = 1 / (static_cast<double>(field.filled) + kImaginedRecords);
  // The chance that a stranger has a value that no other record was seen with.
  const double unseen = std::max(kImaginedRecords * per_record * field.chance[kSame],
                                 std::min(field.chance[kSame], per_record));
  const Nearness nearness = nearness_of(level);
  Weight weight{.near_rate = rate_of(nearness == kFar ? field.chance : match, nearness)};
  if (level == kSame) {
    const double kept = std::max(share_kept(match[kSame], field.chance[kSame]), 1 / kGreatestRatio);
    weight.least = std::min(1 - kept, match[kSame] / field.chance[kSame]);
    weight.base = unseen / kept;
    weight.per_other = field.coincidence * per_record / kept;
  } else {
    // A near miss of a common value is at most as telling as that value itself.
    const double like_same = nearness == kFar ? 0 : std::min(1.0, match[level] / match[kSame]);
    weight.base = (field.chance[level] + like_same * unseen) / match[level];
    weight.per_other = like_same * field.coincidence * per_record / match[level];
  }
  weight.base = std::max(weight.base, 1 / kGreatestRatio);

  const RoleTraits& role = traits_of(field.role);
  for (size_t kind = 0; kind < kKinds; ++kind) {
    double shared = is_name_affix(field) ? 0 : role.shared[kind];
    if (role.nature == Nature::Circumstance)
      shared = match[level] > field.chance[level] ? 1 : kCircumstancesShared[kind];
    const bool usual = role.usual_for_kin.has(level) && shared < 1;
    weight.shared[kind] = shared + (usual ? kUsualForKin[kind] / match[level] : 0);
    weight.unshared[kind] = 1 - shared;
    if (kind == kBranches && role.nature == Nature::Circumstance) {
      weight.shared[kind] *= field.kept_by_branches;
      weight.unshared[kind] = shared == 1 ? 1 - field.kept_by_branches : field.changed_by_branches;
    }
    if (kind == kNamesakes && field.role == Role::Email && level == kContained)
      weight.shared[kind] += kMailboxOfNamesakes / match[level];
    // A name that is merely alike is a housemate's, or a match's.
    if (kind == kBranches && field.role == Role::Name && level >= kCode)
      weight.shared[kind] *= kBranchesRenamed;
  }
  return weight;
}

Weighing Scorer::weigh(const Observation* seen, const Weights& weights, double prior,
                       double* ratios) const {
  Weighing total{prior, parameters_.kin_odds};
  for (size_t field = 0; field < weights.size(); ++field) {
    const Level level = seen[field].level;
    double ratio = 1;
    if (level != kMissing) {
      const Weight& weight = weights[field][level];
      ratio = given_parents(
          weight.least + 1 / (weight.base + weight.per_other * seen[field].others),
          weight.near_rate, nearness_of(level), parameters_.fields[field].dependences, seen);
      total.match *= ratio;
      total.differs |= ratio < 1;

      for (size_t kind = 0; kind < kKinds; ++kind)
        total.kin[kind] *= weight.shared[kind] * ratio + weight.unshared[kind];
    }
    if (ratios != nullptr) ratios[field] = ratio;
  }
  total.objection = objections_.against(seen);
  return total;
}

}  // namespace reconciler::match
