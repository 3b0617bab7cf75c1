#pragma once

#include <string_view>

namespace reconciler::table {

/// Whether the cell has a word that columns are often named by, in one of Europe's languages.
bool has_column_word(std::string_view cell);

}  // namespace reconciler::table
