#pragma once

#include "roles/level.hpp"
#include "roles/parts/nicknames.hpp"
#include "roles/parts/spelling.hpp"
#include "roles/value.hpp"

namespace reconciler::match {

inline constexpr LevelSet kWordingLevels =
    kRungs | kScriptLevels | LevelSet{kVariant,   kTypo,      kCode,       kInitial,
                                      kContained, kLookalike, kTypos,      kCodeStart,
                                      kOtherForm, kOfGroup,   kOtherDigit, kOtherNumber};

/// Compares names of things, and free text, by their words. Sharing a rare word says much, and so
/// does lacking one.
Level compare_wording(const Value& a, const Value& b, const Nicknames& nicknames);

/// The same for authors and makers, among whom a letter is an initial and marks no series.
Level compare_credits(const Value& a, const Value& b, const Nicknames& nicknames);

/// What a record holds beside its name: a maker, an album, a town.
using Context = std::span<const std::string_view>;

/// The same for names with their contexts. A word that the other record has there is not lacking.
Level compare_in_context(const Value& a, const Value& b, Context of_a, Context of_b);

}  // namespace reconciler::match
