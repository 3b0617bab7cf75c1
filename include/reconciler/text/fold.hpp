#pragma once

#include <string>
#include <string_view>

namespace reconciler::text {

/// Which differences between two spellings to erase.
struct Folding {
  bool letter_case = false;  ///< "Straße" and "STRASSE".
  bool accents = false;      ///< "é" and "e"; also compatibility forms such as "ﬁ".
  bool spacing = false;      ///< Trims, and makes each run of white space one space.
};

/// The spelling that all variants share. Bytes that are not UTF-8 stay as they are.
std::string fold(std::string_view utf8, Folding folding);

/// Only the letters, of any script, without case or accents: "D'Haën-2" gives "dhaen".
std::string fold_letters(std::string_view utf8);

/// Runs of letters and digits without case or accents, one space apart. An apostrophe does not
/// end a run: "D'Haën-2" gives "dhaen 2".
std::string fold_words(std::string_view utf8);

bool is_ascii(std::string_view bytes);

/// Each sequence that is not UTF-8 gives U+FFFD.
std::u32string code_points(std::string_view utf8);

}  // namespace reconciler::text
