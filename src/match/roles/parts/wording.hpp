#pragma once

#include "roles/level.hpp"
#include "roles/parts/nicknames.hpp"
#include "roles/parts/spelling.hpp"
#include "roles/value.hpp"

namespace reconciler::match {

inline constexpr LevelSet kWordingLevels =
    kRungs | kScriptLevels | LevelSet{kVariant,   kTypo,       kCode,       kInitial,
                                      kContained, kLookalike,  kTypos,      kCodeStart,
                                      kOtherForm, kOtherDigit, kOtherNumber};

/// Compares names of things, and free text, by their words. Sharing a rare word says much, and so
/// does lacking one.
Level compare_wording(const Value& a, const Value& b, const Nicknames& nicknames);

}  // namespace reconciler::match
