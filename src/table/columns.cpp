#include "reconciler/table/columns.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "reconciler/text/fold.hpp"

namespace reconciler::table {
namespace {

std::string bare_name(std::string_view name) {
  std::string words = text::fold_words(name);
  std::erase(words, ' ');
  return words;
}

}  // namespace

std::string column_key(std::string_view name) { return text::fold(name, {true, true, true}); }

std::vector<std::string> distinct_columns(Columns columns) {
  std::vector<std::string> names(columns.begin(), columns.end());
  std::unordered_map<std::string, int> uses;
  for (std::string& name : names) {
    while (const int earlier = uses[column_key(name)]++) name += fmt::format(" ({})", earlier + 1);
  }
  return names;
}

std::string numbered_column(size_t column) { return fmt::format("column {}", column + 1); }

std::optional<size_t> find_column(Columns columns, std::string_view name) {
  const auto exact = std::find(columns.begin(), columns.end(), name);
  if (exact != columns.end()) return exact - columns.begin();
  const std::vector<std::string> distinct = distinct_columns(columns);
  const auto alike = std::ranges::find(distinct, column_key(name), column_key);
  if (alike == distinct.end()) return std::nullopt;
  return alike - distinct.begin();
}

std::optional<size_t> find_column_loosely(Columns columns, std::string_view name) {
  if (const auto column = find_column(columns, name)) return column;
  const std::string wanted = bare_name(name);
  if (wanted.empty() || std::ranges::count(columns, wanted, bare_name) != 1) return std::nullopt;
  return std::ranges::find(columns, wanted, bare_name) - columns.begin();
}

size_t require_column(Columns columns, std::string_view name, Fault fault) {
  if (const auto column = find_column_loosely(columns, name)) return *column;
  const Columns shown = columns.first(std::min<size_t>(columns.size(), 30));
  throw Error(fault, "There is no column '{}'. The columns are: {}{}", name,
              fmt::join(distinct_columns(shown), ", "),
              shown.size() < columns.size() ? ", ..." : "");
}

}  // namespace reconciler::table
