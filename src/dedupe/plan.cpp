#include "plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "reconciler/base/error.hpp"

namespace reconciler::dedupe {
namespace {

constexpr std::array kDarwinCoreKey = {"locality", "scientificName", "recordedBy", "eventDate"};

/// Every column of that name, as a header may repeat one, and in JSON all that are nested in it.
std::set<size_t> columns_named(const table::Layout& layout, const std::vector<std::string>& names) {
  const bool nests = layout.format != table::Format::Delimited;
  std::set<size_t> found;
  for (const std::string& name : names) {
    const std::string prefix = text::fold(name + '.', {.letter_case = true});
    const auto is_nested = [&](std::string_view column) {
      return nests && text::fold(column, {.letter_case = true}).starts_with(prefix);
    };
    const auto own =
        std::ranges::any_of(layout.columns, is_nested) ? layout.find(name) : layout.require(name);
    const bool is_numbered =
        own && name.ends_with(')') && !table::trimmed(layout.columns[*own]).ends_with(')');
    for (size_t i = 0; i < layout.columns.size(); ++i) {
      const std::string_view column = table::trimmed(layout.columns[i]);
      const bool repeats = own && !is_numbered && column == table::trimmed(layout.columns[*own]);
      if (own == i || repeats || is_nested(column)) found.insert(i);
    }
  }
  return found;
}

/// All but the ignored ones and those of an earlier flagging.
std::vector<size_t> compared_columns(const table::Layout& layout, const Options& options) {
  std::set<size_t> ignored = columns_named(layout, options.ignore);
  for (const char* name : kFlagColumns) {
    if (const auto column = layout.find(name)) ignored.insert(*column);
  }
  const auto group = layout.find(kGroupColumn);
  if (group && layout.find(kFlagColumns[0])) ignored.insert(*group);
  std::vector<size_t> columns;
  for (size_t column = 0; column < layout.columns.size(); ++column) {
    if (!ignored.contains(column)) columns.push_back(column);
  }
  if (columns.empty() && !ignored.empty()) {
    throw Error(Fault::WrongCall, "Every column is ignored, so there is nothing to compare");
  }
  return columns;
}

std::vector<size_t> columns_in_order(const table::Layout& layout,
                                     const std::vector<std::string>& names) {
  const std::set<size_t> columns = columns_named(layout, names);
  return {columns.begin(), columns.end()};
}

/// Empty, with a warning, if the table lacks a part of it.
std::vector<size_t> darwin_core_key(const table::Layout& layout, Plan& plan) {
  std::vector<std::string> missing;
  for (const char* term : kDarwinCoreKey) {
    if (!table::find_column_loosely(layout.columns, term)) missing.emplace_back(term);
  }
  if (missing.empty())
    return columns_in_order(layout, {kDarwinCoreKey.begin(), kDarwinCoreKey.end()});
  plan.warnings.push_back(fmt::format(
      "Only strict duplicates were sought: no key was given, and the default key's {} {} missing",
      fmt::join(missing, ", "), missing.size() == 1 ? "is" : "are"));
  return {};
}

/// All but the later items of JSON arrays: a shorter list is no gap.
std::vector<size_t> required_columns(const table::Layout& layout, std::vector<size_t> key) {
  if (layout.format == table::Format::Delimited) return key;
  std::set<std::string> paths;
  for (const size_t column : key) paths.insert(layout.columns[column] + '.');
  std::erase_if(key, [&](size_t column) {
    const std::string& name = layout.columns[column];
    for (size_t dot = name.find('.'); dot != name.npos; dot = name.find('.', dot + 1)) {
      const std::string first = name.substr(0, dot) + ".0.";
      const auto item = paths.lower_bound(first);
      const bool is_array = item != paths.end() && item->starts_with(first);
      if (is_array && name[dot + 1] != '0') return true;
    }
    return false;
  });
  return key;
}

}  // namespace

Plan make_plan(const table::Layout& layout, const Options& options) {
  Plan plan{.most_rows = options.most_rows};
  std::optional<size_t> id = options.id.empty() ? layout.find("id") : layout.require(options.id);
  if (!id) id = table::find_column_loosely(layout.columns, "occurrenceID");
  if (options.needs_ids) plan.id = id;
  if (options.keep == Keep::Greatest) plan.greatest = layout.require(options.greatest);

  const std::vector<size_t> compared = compared_columns(layout, options);
  std::vector<size_t> key = columns_in_order(layout, options.key);
  if (options.sought == Sought::Fuzzy) {
    plan.fuzzy_columns = {key.empty() ? compared : key, id};
    if (id && key.empty()) std::erase(plan.fuzzy_columns.compared, *id);
    return plan;
  }
  if (key.empty() && options.sought != Sought::Strict) key = darwin_core_key(layout, plan);
  if (key.empty() || options.sought != Sought::Partial) {
    plan.comparisons.push_back({Kind::Strict, compared, options.folding});
  }
  if (!key.empty() && options.sought != Sought::Strict) {
    plan.comparisons.push_back({Kind::Partial, key, options.folding});
    if (!options.blanks_match) plan.comparisons.back().required = required_columns(layout, key);
  }
  return plan;
}

}  // namespace reconciler::dedupe
