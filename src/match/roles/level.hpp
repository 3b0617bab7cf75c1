#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace reconciler::match {

/// How two values compare, from the closest down.
enum Level : uint8_t {
  kSame,
  kVariant,    ///< A nickname, words in another order, or day and month swapped.
  kGeneric,    ///< The same, but meant for many, as info@ is.
  kTypo,       ///< One edit apart.
  kSounds,     ///< One name in two scripts.
  kCode,       ///< The same model code.
  kInitial,    ///< An initial or an acronym.
  kContained,  ///< One is a shorter form of the other.
  kSwapped,    ///< Has changed places with a sibling field.
  kMoved,      ///< Is in the other record's sibling field, and has left a blank.
  kLookalike,  ///< One edit apart, but either is a name in its own right: Maria and Mario.
  kTypos,      ///< A few edits apart.
  kCodeStart,  ///< One model code goes on where the other ends.
  kOtherForm,  ///< A relative's form of the name: Daniela, Baby B, Ashby University Press.
  kOfGroup,    ///< A firm of the same group: Tarbuck Holding, Tarbuck France.
  kWords90,    ///< The rungs: this percentage of the words is shared, weighed by their rarity.
  kWords80,
  kWords70,
  kWords60,
  kWords50,
  kWords40,
  kWords30,
  kStrayed,  ///< One of the two is in the other record's sibling field.
  kSimilar,
  kFaint,
  kOtherScript,  ///< In two scripts, so that a difference may be the transliteration's.
  kOtherDigit,   ///< One edit apart, but it makes another number.
  kOtherNumber,  ///< Like words with another number, size or colour, as in a series.
  kDifferent,
  kMissing,
};
inline constexpr size_t kLevels = kMissing;
using LevelRates = std::array<double, kLevels>;

inline std::string_view name_of(Level level) {
  constexpr std::array<std::string_view, kLevels + 1> kNames = {
      "same",         "variant",      "generic",        "typo",         "transliterated",
      "same code",    "initial",      "contained",      "swapped",      "moved",
      "lookalike",    "typos",        "longer code",    "other form",   "of one group",
      "90% of words", "80% of words", "70% of words",   "60% of words", "50% of words",
      "40% of words", "30% of words", "in other field", "similar",      "faintly similar",
      "other script", "other digit",  "other number",   "different",    "missing"};
  return kNames[level];
}

/// A coarser scale, on which fields are seen to go together.
enum Nearness : uint8_t { kClose, kLoose, kFar, kAbsent };

constexpr Nearness nearness_of(Level level) {
  return static_cast<Nearness>((level > kWords70) + (level >= kDifferent) + (level == kMissing));
}

class LevelSet {
 public:
  constexpr LevelSet() = default;
  constexpr LevelSet(std::initializer_list<Level> levels) {
    for (const Level level : levels) bits_ |= uint32_t{1} << level;
  }

  constexpr bool has(size_t level) const { return (bits_ >> level & 1) != 0; }
  constexpr LevelSet operator|(LevelSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  uint32_t bits_ = 0;
};

inline constexpr LevelSet kRungs = {kWords90, kWords80, kWords70, kWords60,
                                    kWords50, kWords40, kWords30};

}  // namespace reconciler::match
