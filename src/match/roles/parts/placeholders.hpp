#pragma once

#include <string>
#include <string_view>

#include "roles/traits.hpp"

namespace reconciler::match {

/// Whether folded words are none, or such as "n a" and "unknown".
bool is_placeholder_text(std::string_view folded);

/// Zeros, nines or 123456789, as typed to get past a form.
bool is_filler_code(std::string_view code);

/// A cell's folded words, or nothing for a placeholder.
std::string tidy_words(std::string_view cell, const Reading& reading = {});

/// The same without spaces, and without the leading zeros that spreadsheets drop.
std::string tidy_code(std::string_view cell, const Reading& reading = {});

}  // namespace reconciler::match
