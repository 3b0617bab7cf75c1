#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "reconciler/rdf/term.hpp"

namespace reconciler::merge {

/// How keys are checked: as Belgian national numbers, or not at all.
enum class KeyCheck { Rrn, None };

/// Whether this is eleven digits: a birth date, a serial, and two that check the rest.
bool is_rrn(std::string_view key);
/// Whether this is a BIS number: the national number of somebody who is not yet in the register.
bool is_bis(std::string_view key);
inline bool is_valid(std::string_view key, KeyCheck check) {
  return check == KeyCheck::None || is_rrn(key);
}

/// The key that a text spells, or nothing for a placeholder.
std::optional<std::string> key_of(std::string_view text, KeyCheck check);

/// The literals that a store is asked for to find the key in `text`, each once.
rdf::Terms usual_spellings(std::string_view text, KeyCheck check);

}  // namespace reconciler::merge
