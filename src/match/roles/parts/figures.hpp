#pragma once

#include <string>
#include <string_view>

namespace reconciler::match {

/// As `text::fold_words`, but it keeps the signs that change a meaning: those of "-500", "1.5",
/// "C++" and "C#".
std::string fold_keeping_signs(std::string_view cell);

/// Whether each of two folded texts has a number that the other lacks.
bool have_other_numbers(std::string_view a, std::string_view b);

/// Whether two results of `fold_keeping_signs` differ in their signs.
bool have_other_signs(std::string_view a, std::string_view b);

}  // namespace reconciler::match
