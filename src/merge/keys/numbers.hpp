#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// What the schemes of Belgian numbers share.
namespace reconciler::merge {

inline constexpr const char* kNumberPlaceholder = "lacks a digit, or is one character repeated";

/// The text without white space, dots, dashes and slashes; nothing for a placeholder.
std::optional<std::string> bare_number(std::string_view text);
bool is_digits(std::string_view text, size_t count);
int64_t number_in(std::string_view digits);
/// The two digits that follow this stem.
inline int64_t check_of(int64_t stem) { return 97 - stem % 97; }

}  // namespace reconciler::merge
