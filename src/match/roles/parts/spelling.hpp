#pragma once

#include "roles/level.hpp"
#include "roles/value.hpp"

namespace reconciler::match {

inline constexpr LevelSet kSpellingLevels = {kVariant,   kTypo,  kInitial, kContained,
                                             kLookalike, kTypos, kSimilar, kFaint};
inline constexpr LevelSet kScriptLevels = {kSounds, kSimilar, kOtherScript};

/// Compares two values as strings, in any scripts.
Level compare_spellings(const Value& a, const Value& b);

/// The number of edits between them, or more than `most`.
size_t edits_within(const Value& a, const Value& b, size_t most);

/// Whether a value of one field is found in the other record's sibling field.
bool is_strayed(const Value& a, const Value& b);

/// Turns a near miss into `kOtherDigit` or `kOtherNumber` if each has a number that the other
/// lacks.
Level minding_numbers(Level level, const Value& a, const Value& b);

/// For values that are one edit apart, whether that is a word of one letter: "Flat A" and "Flat B".
bool differ_in_a_letter(std::string_view a, std::string_view b);

}  // namespace reconciler::match
