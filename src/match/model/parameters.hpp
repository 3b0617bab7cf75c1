#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reconciler/match/settings.hpp"
#include "reconciler/text/date.hpp"
#include "roles/parts/nicknames.hpp"
#include "support/hashing.hpp"

// What a model is made of. docs/matching.md explains how the parts work together.
namespace reconciler::match {

inline constexpr int kModelVersion = 2;
inline constexpr size_t kMaxFields = 32;

/// A value that fewer records hold is not kept in the model, and counts as unique.
inline constexpr uint32_t kLeastCounted = 4;

/// A smaller file cannot teach that its matches conflict, so the priors stay strict.
inline constexpr size_t kRecordsToLearnConflicts = 100;

/// How two values compare.
enum Level : uint8_t {
  kSame,
  kVariant,    ///< A nickname, words in another order, or day and month swapped.
  kTypo,       ///< One edit apart.
  kLookalike,  ///< One edit apart, but both are common: Mark and Mary.
  kTypos,      ///< A few edits apart.
  kInitial,
  kContained,  ///< One is a shorter form of the other.
  kSwapped,    ///< Has changed places with a sibling field.
  kStrayed,    ///< One of the two is in the other record's sibling field.
  kSimilar,
  kFaint,
  kOtherDigit,   ///< One edit apart, but it makes another number.
  kOtherNumber,  ///< Like words with another number, as for models of one product.
  kDifferent,
  kMissing,
};
inline constexpr size_t kLevels = kMissing;
using LevelRates = std::array<double, kLevels>;

/// How a field's parent compared. Once the postcode agrees, the town says nothing new.
enum Context : uint8_t { kNoParent, kParentAgrees, kParentAlike, kParentDiffers };
inline constexpr size_t kContexts = 4;

/// Which words of a full name make a field. A title is Mr or Mrs, a generation Jr or Sr.
enum class Piece { Whole, Given, Middle, Family, Title, Generation };

/// Where a field's value is found.
struct Reading {
  std::vector<std::string> columns;  ///< One, or a date's year, month and day.
  Piece piece = Piece::Whole;
  text::DateOrder date_order = text::DateOrder::DayFirst;
};

/// How often each level occurs among pairs in one context.
struct Rates {
  LevelRates match;   ///< Pairs of the same entity.
  LevelRates chance;  ///< Pairs of unrelated entities.
  double shared;      ///< The probability that relatives have the value in common.
};

struct Field {
  std::string name;
  Role role = Role::Text;
  std::vector<Reading> readings;   ///< The first that gives a value is used.
  std::vector<uint32_t> siblings;  ///< Fields that its values stray into.
  std::vector<uint32_t> parents;   ///< The one that agrees best sets the context.
  LevelRates chance = {};          ///< Over all contexts.
  std::array<Rates, kContexts> rates = {};
  HashCounts counts;  ///< The number of records that hold each common value.
  size_t filled = 0;  ///< The number of records that hold any.
};

/// Whether a field holds what is only now and then written beside a name.
inline bool is_name_affix(const Field& field) {
  return !field.readings.empty() && field.readings[0].piece >= Piece::Title;
}

/// A part of a field's value that goes into a candidate key.
struct KeyPart {
  enum Kind : uint8_t { kWhole, kHead, kTail, kWord };
  uint32_t field = 0;
  Kind kind = kWhole;
  uint32_t size = 0;  ///< Bytes of the head or tail; for a word, which draw picks it.

  bool operator==(const KeyPart&) const = default;
};
using KeyRule = std::vector<KeyPart>;

struct Parameters {
  int version = kModelVersion;
  std::vector<ColumnRole> roles;
  size_t records = 0;
  std::optional<DistanceRule> distance_rule;  ///< If set, the rest is empty.

  std::vector<Field> fields;
  Nicknames nicknames;
  std::vector<KeyRule> key_rules;
  double match_odds = 0;     ///< For two records picked at random, against being unrelated.
  double relative_odds = 0;  ///< The same, for being relatives.
  std::vector<double> cluster_sizes;  ///< The number of clusters of each size, if known.
};

}  // namespace reconciler::match
