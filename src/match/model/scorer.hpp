#pragma once

#include <span>
#include <vector>

#include "model/objections.hpp"

namespace reconciler::match {

/// What a pair's observations amount to. All odds are against being unrelated.
struct Weighing {
  double match = 0;
  KinRates kin = {};
  Objection objection;
  bool differs = false;  ///< Whether any field speaks against a match.

  double others() const { return 1 + kin[0] + kin[1] + kin[2] + kin[3]; }
  bool is_objected() const { return match / others() > objection.most_odds; }
  /// That they are one entity, against all else.
  double odds() const { return std::min(match / others(), objection.most_odds); }
};

inline double probability_of(double odds) { return odds / (1 + odds); }
inline double odds_of(double probability) { return probability / (1 - probability); }

/// Turns observations, one for each field, into odds. The parameters must outlive it.
class Scorer {
 public:
  Scorer(const Parameters& parameters, bool one_per_source);

  /// The odds of a match before any field is seen.
  double prior() const { return prior_; }
  /// `ratios` may take, for each field, how much likelier it is for a match than for strangers.
  Weighing weigh(const Observation* seen, double* ratios = nullptr) const {
    return weigh(seen, weights_, prior_, ratios);
  }
  /// For two records that are equal in every field. They too may be namesakes, if they say little.
  Weighing weigh_copies(const Observation* seen, double* ratios = nullptr) const {
    return weigh(seen, copy_weights_, parameters_.copy_odds, ratios);
  }

 private:
  /// As it starts out, it is that of a missing value, which changes nothing.
  struct Weight {
    /// The ratio is `least + 1 / (base + per_other * others)`.
    double least = 0, base = 1, per_other = 0;
    double near_rate = 1;  ///< Of the level's nearness: among matches or, if far, among strangers.
    /// For relatives it is `shared` times that, plus `unshared`.
    KinRates shared = {}, unshared = {1, 1, 1, 1};
  };
  using Weights = std::vector<std::array<Weight, kLevels + 1>>;

  static Weight weight_of(const Field& field, const LevelRates& match, Level level);
  Weighing weigh(const Observation* seen, const Weights& weights, double prior,
                 double* ratios) const;

  const Parameters& parameters_;
  double prior_;
  Objections objections_;
  Weights weights_, copy_weights_;
};

/// The share of matches that keep a field's value, where the others draw a new one by chance.
inline double share_kept(double match, double chance) {
  return std::clamp((match - chance) / (1 - chance), 0.0, 1.0);
}

/// The sum of the rates of one nearness.
double rate_of(const LevelRates& rates, Nearness nearness);

}  // namespace reconciler::match
