#pragma once

#include <array>
#include <vector>

#include "schema/encoded.hpp"

namespace reconciler::match {

/// Counts pairs of one kind by how their fields compare.
struct Tally {
  /// By the nearness of one field, and then by that of another.
  using Table = std::array<std::array<double, kAbsent + 1>, kAbsent>;

  explicit Tally(size_t fields) : levels(fields), joint(fields * fields) {}

  /// Counts the joint tables only where the first field's nearness is from `first` to `last`.
  void add(const Observation* seen, double weight, Nearness first, Nearness last) {
    add_levels(seen, weight);
    add_joint(seen, weight, first, last);
  }

  void add_levels(const Observation* seen, double weight) {
    pairs += weight;
    for (size_t field = 0; field < levels.size(); ++field)
      levels[field][seen[field].level] += weight;
  }

  void add_joint(const Observation* seen, double weight, Nearness first, Nearness last) {
    const size_t fields = levels.size();
    std::array<Nearness, kMaxFields> near;
    for (size_t field = 0; field < fields; ++field) near[field] = nearness_of(seen[field].level);
    for (size_t parent = 0; parent < fields; ++parent) {
      if (near[parent] < first || near[parent] > last) continue;
      for (size_t child = 0; child < fields; ++child)
        joint[parent * fields + child][near[parent]][near[child]] += weight;
    }
  }

  void add(const Tally& other) {
    pairs += other.pairs;
    for (size_t field = 0; field < levels.size(); ++field)
      add_to(levels[field], other.levels[field]);
    for (size_t i = 0; i < joint.size(); ++i) {
      for (size_t near = 0; near < kAbsent; ++near) add_to(joint[i][near], other.joint[i][near]);
    }
  }

  const Table& table(size_t parent, size_t child) const {
    return joint[parent * levels.size() + child];
  }

  double pairs = 0;
  std::vector<std::array<double, kLevels + 1>> levels;
  std::vector<Table> joint;

 private:
  template <class Row>
  static void add_to(Row& sum, const Row& part) {
    for (size_t i = 0; i < sum.size(); ++i) sum[i] += part[i];
  }
};

/// What the first guess found in one field, and what learning then keeps to.
struct Guess {
  size_t field = kMaxFields;
  LevelRates most_strangers = {};
  double matches = 0;    ///< The pairs that show no difference but slips.
  double in_series = 0;  ///< The pairs that differ as a series does. They are relatives.
};

/// What a model expects the sampled pairs to be.
struct Expectation {
  explicit Expectation(size_t fields)
      : matches(fields), related(fields), branches(fields), surplus(fields) {}

  void add(const Expectation& other) {
    matches.add(other.matches);
    related.add(other.related);
    branches.add(other.branches);
    surplus.add(other.surplus);
    for (size_t kind = 0; kind < kKinds; ++kind) kin[kind] += other.kin[kind];
  }

  Tally matches;
  Tally related;  ///< Matches and relatives: all that are no strangers.
  Tally branches;
  /// How many more pairs have one name across sources than the pairs within sources foretell.
  /// Branches and editions lie within a source as often as across, so these are matches.
  Tally surplus;
  double chance_surplus = 0;  ///< So many may be there by chance.
  KinRates kin = {};
  Guess guess;
};

}  // namespace reconciler::match
