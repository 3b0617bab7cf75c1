#pragma once

#include <string_view>

namespace reconciler::table {

/// The delimiters that a table may have, the likeliest first.
constexpr std::string_view kDelimiters = ",\t;|";

/// From the character itself or its name, such as "semicolon". Throws `WrongCall`.
char parse_delimiter(std::string_view name);

}  // namespace reconciler::table
