#include "plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "reconciler/base/error.hpp"

namespace reconciler::dedupe {
namespace {

constexpr std::array kDarwinCoreKey = {"locality", "scientificName", "recordedBy", "eventDate"};

/// The column of that name or, in JSON, all that are nested in it.
std::set<size_t> columns_named(const table::Layout& layout, const std::vector<std::string>& names) {
  std::set<size_t> found;
  for (const std::string& name : names) {
    bool nests = false;
    if (layout.format != table::Format::Delimited) {
      const std::string prefix = text::fold(name + '.', {.letter_case = true});
      for (size_t column = 0; column < layout.columns.size(); ++column) {
        if (!text::fold(layout.columns[column], {.letter_case = true}).starts_with(prefix))
          continue;
        found.insert(column);
        nests = true;
      }
    }
    if (!nests || layout.find(name)) found.insert(layout.require(name));
  }
  return found;
}

/// All but the ignored ones and those of an earlier flagging.
std::vector<size_t> compared_columns(const table::Layout& layout, const Options& options) {
  std::set<size_t> ignored = columns_named(layout, options.ignore);
  for (const char* name : kFlagColumns) {
    if (const auto column = layout.find(name)) ignored.insert(*column);
  }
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

/// Also as people write it: "Scientific name" or `scientific_name`.
std::optional<size_t> find_term(const table::Layout& layout, std::string_view term) {
  if (const auto column = layout.find(term)) return column;
  const std::string wanted = text::fold_words(term);
  for (size_t column = 0; column < layout.columns.size(); ++column) {
    std::string words = text::fold_words(layout.columns[column]);
    std::erase(words, ' ');
    if (words == wanted) return column;
  }
  return std::nullopt;
}

/// Empty, with a warning, if the table lacks a part of it.
std::vector<size_t> darwin_core_key(const table::Layout& layout, Plan& plan) {
  std::set<size_t> key;
  std::vector<std::string> missing;
  for (const char* term : kDarwinCoreKey) {
    if (const auto column = find_term(layout, term)) {
      key.insert(*column);
    } else {
      missing.emplace_back(term);
    }
  }
  if (missing.empty()) return {key.begin(), key.end()};
  plan.warnings.push_back(fmt::format(
      "Only strict duplicates were sought: no key was given, and the default key's {} {} missing",
      fmt::join(missing, ", "), missing.size() == 1 ? "is" : "are"));
  return {};
}

void warn_of_title(const table::Layout& layout, Plan& plan) {
  if (layout.format != table::Format::Delimited) return;
  if (layout.title.find_first_not_of("\xEF\xBB\xBF \t\r\n,;|\"") == std::string_view::npos) return;
  plan.warnings.push_back(
      fmt::format("The header was taken from line {}; the text above it is left as it is",
                  1 + std::ranges::count(layout.title, layout.newline)));
}

}  // namespace

Plan make_plan(const table::Layout& layout, const Options& options) {
  Plan plan{.most_rows = options.most_rows};
  warn_of_title(layout, plan);
  std::optional<size_t> id = options.id.empty() ? layout.find("id") : layout.require(options.id);
  if (!id) id = find_term(layout, "occurrenceID");
  if (options.needs_ids) plan.id = id;
  if (options.keep == Keep::Greatest) plan.greatest = layout.require(options.greatest);

  const std::vector<size_t> compared = compared_columns(layout, options);
  std::vector<size_t> key = columns_in_order(layout, options.key);
  if (options.sought == Sought::Fuzzy) {
    plan.fuzzy_columns = key.empty() ? compared : key;
    if (id && key.empty()) std::erase(plan.fuzzy_columns, *id);
    return plan;
  }
  if (key.empty() && options.sought != Sought::Strict) key = darwin_core_key(layout, plan);
  if (key.empty() || options.sought != Sought::Partial) {
    plan.comparisons.push_back({Kind::Strict, compared, options.folding});
  }
  if (!key.empty() && options.sought != Sought::Strict) {
    plan.comparisons.push_back({Kind::Partial, key, options.folding, !options.blanks_match});
  }
  return plan;
}

}  // namespace reconciler::dedupe
