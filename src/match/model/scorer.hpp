#pragma once

#include <span>
#include <vector>

#include "model/objections.hpp"
#include "schema/encoded.hpp"

namespace reconciler::match {

/// How one field of two records compares.
struct Observation {
  Level level : 4 = kMissing;
  uint32_t others : 28 = 0;  ///< The number of other records that hold the commoner value.
};

/// How much likelier a comparison is under each account than between unrelated entities.
struct Likelihoods {
  double match = 1;
  double relatives = 1;
};

/// What decided one field in a comparison of groups.
struct Finding {
  Level level = kMissing;
  double ratio = 1;
  const Value* first = nullptr;
  const Value* second = nullptr;
};

using Group = std::span<const uint32_t>;

/// The context of `field`, given anything with a `level` for each field.
template <class Compared>
Context context_of(const Field& field, const Compared* compared) {
  static constexpr auto kAfter = [] {
    std::array<Context, kLevels + 1> contexts = {};
    for (size_t level = 0; level < kDifferent; ++level)
      contexts[level] = level <= kTypo ? kParentAgrees : kParentAlike;
    contexts[kDifferent] = kParentDiffers;
    return contexts;
  }();
  Level closest = kMissing;
  for (const uint32_t parent : field.parents)
    closest = std::min(closest, Level{compared[parent].level});
  return kAfter[closest];
}

/// Twins have near identifiers, and a line of products has like names with other numbers.
inline bool is_usual_for_relatives(const Field& field, Level level) {
  if (field.role == Role::Name) return level == kOtherDigit || level == kOtherNumber;
  return field.role == Role::Identifier && level != kSame && level < kDifferent;
}

/// Turns comparisons into odds. The parameters and records must outlive it.
class Scorer {
 public:
  Scorer(const Parameters& parameters, const Encoded& records);

  /// Sets, for each pair, one observation for each field.
  void observe(std::span<const RowPair> pairs, Observation* observations) const;
  /// The ratio of one field's likelihood for a match to that for unrelated entities.
  double ratio(size_t field, Context context, Observation observation) const {
    const Weight& weight = weights_[field][context][observation.level];
    return 1 / (weight.base + weight.per_other * observation.others);
  }
  Likelihoods weigh(const Observation* observations) const;
  const Objections& objections() const { return objections_; }

  /// The natural logarithm of the odds that two records are one entity, for each pair.
  std::vector<float> scores(std::span<const RowPair> pairs) const;
  /// The same for two groups, with each one's values pooled. `findings` may take one for each
  /// field.
  double score(Group a, Group b, Finding* findings = nullptr) const;

  /// What the usual sizes of clusters add to the score for joining two of these sizes.
  double size_prior(size_t a, size_t b) const;

 private:
  /// As it starts out, it is that of a missing value, which changes nothing.
  struct Weight {
    double base = 1;
    double per_other = 0;
    /// The ratio for relatives is `shared` times that for a match, plus `unshared`.
    double shared = 0;
    double unshared = 1;
  };
  using FieldWeights = std::array<std::array<Weight, kLevels + 1>, kContexts>;
  class Pool;

  static FieldWeights weights_of(const Field& field);
  void observe_field(std::span<const RowPair> pairs, size_t field, Observation* observations) const;
  Observation compare_cells(RowPair pair, size_t index) const;
  double score(RowPair pair, const Observation* observations) const;
  void include(Likelihoods& total, size_t index, Context context, Level level, double ratio) const;
  double log_odds(Likelihoods likelihoods) const;
  double most_when_objected(size_t a, size_t b) const;
  Finding compare_pools(size_t index, Context context, const Pool& a, const Pool& b) const;

  const Parameters& parameters_;
  const Encoded& records_;
  Objections objections_;
  std::vector<FieldWeights> weights_;
  std::vector<uint32_t> parents_first_;
};

}  // namespace reconciler::match
