#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reconciler/match/settings.hpp"
#include "roles/traits.hpp"

namespace reconciler::match {

inline constexpr int kModelVersion = 4;
inline constexpr size_t kMaxFields = 32;

/// How a field goes with one that is weighed before it. Once the postcode agrees the town says
/// nothing new, and a move changes both.
struct Dependence {
  uint32_t parent = 0;
  /// How much oftener than by chance strangers are close or loosely alike in the field (second
  /// index), if they are so in the parent (first index).
  std::array<std::array<double, 2>, 2> implied = {};
  double follows = 0;  ///< The share of matches that differ in it, of those that do in the parent.
};

struct Field {
  std::string name;
  Role role = Role::Text;
  std::vector<Reading> readings;   ///< The first that gives a value is used.
  std::vector<uint32_t> siblings;  ///< Fields that its values stray into.

  HashCounts counts;       ///< The number of records that hold each common value.
  HashCounts word_counts;  ///< The number of values that hold each common word.
  size_t filled = 0;       ///< The number of records that hold a value.
  size_t variety = 0;      ///< The number of values.
  bool is_prose = false;   ///< Its values are long. Only learning needs this, so it is not saved.

  LevelRates match = {};   ///< How often each level occurs in two records of one entity.
  LevelRates chance = {};  ///< And in those of unrelated entities.
  /// As `match`, without the first few pairs. It decides when an objection is lifted.
  LevelRates proven = {};
  /// Of the pairs that share a value, the share that are no matches. A value is not common for
  /// being
  /// held by the many records of one entity.
  double coincidence = 1;
  /// How often branches share a circumstance, and how often they do not. Until the file shows
  /// it, both are 1, so that whatever a pair shows, it may be of branches.
  double kept_by_branches = 1, changed_by_branches = 1;
  std::vector<Dependence> dependences;
  bool is_idle = false;  ///< Matches agree in it no more than strangers do, so it has no weight.
};

/// Whether a field holds what is only now and then written beside a name.
inline bool is_name_affix(const Field& field) {
  return !field.readings.empty() && field.readings[0].piece >= Piece::Title;
}

inline bool is_generation(const Field& field) {
  return !field.readings.empty() && field.readings[0].piece == Piece::Generation;
}

inline bool has_role(std::span<const Field> fields, Role role) {
  return std::ranges::count(fields, role, &Field::role) > 0;
}

inline bool are_about_people(std::span<const Field> fields) {
  return has_role(fields, Role::GivenName) || has_role(fields, Role::FamilyName) ||
         has_role(fields, Role::BirthDate);
}

/// A part of a field's value that goes into a candidate key.
struct KeyPart {
  /// `kEach` stands alone in its rule, and gives a key for each word of a name or item of a list.
  enum Kind : uint8_t { kWhole, kHead, kTail, kRarestWord, kEach };
  uint32_t field = 0;
  Kind kind = kWhole;
  uint32_t size = 0;  ///< Bytes of the head or tail.

  bool operator==(const KeyPart&) const = default;
};
using KeyRule = std::vector<KeyPart>;

/// What a model is made of. docs/matching.md explains how the parts work together.
struct Parameters {
  int version = kModelVersion;
  std::vector<ColumnRole> roles;
  size_t records = 0;
  std::optional<DistanceRule> distance_rule;  ///< If set, the rest is empty.

  std::vector<Field> fields;
  Nicknames nicknames;
  std::vector<KeyRule> key_rules;
  double match_odds = 0;   ///< For two records picked at random, against being unrelated.
  KinRates kin_odds = {};  ///< The same, for each kind of relatives.
  double copy_odds = 0;    ///< The same, for one being a copy of the other.
  /// What the odds of a match are multiplied by for two records that have no other match: in a file
  /// full of duplicates, a stranger seldom comes alone.
  double lone_gain = 1;
  /// The same under `one_per_source`: most strangers then have a
  /// partner of their own, and are out of the running.
  double exclusive_gain = 1;
};

}  // namespace reconciler::match
