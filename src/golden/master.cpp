#include "reconciler/golden/master.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reconciler/match/placeholders.hpp"
#include "reconciler/text/date.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::golden {
namespace {

/// Leaves the offers of the value with the most votes, however it is capitalised or accented.
void keep_majority_spellings(std::vector<select::Offer>& offers) {
  if (offers.size() <= 2) return;
  std::vector<std::string> folded;
  folded.reserve(offers.size());
  std::vector<select::Offer> pooled = offers;
  for (select::Offer& offer : pooled) {
    offer.values[0] = folded.emplace_back(
        text::fold(offer.values[0], {.letter_case = true, .accents = true, .spacing = true}));
  }
  const std::string& winner = folded[select::choose(select::Selector::Majority, pooled)];
  std::vector<select::Offer> kept;
  kept.reserve(offers.size());
  for (size_t i = 0; i < offers.size(); ++i) {
    if (folded[i] == winner) kept.push_back(std::move(offers[i]));
  }
  offers = std::move(kept);
}

/// Orders "r9" before "r10".
auto natural_order(std::string_view id) {
  const size_t digits = id.find_last_not_of("0123456789") + 1;
  return std::tuple(id.substr(0, digits), id.size(), id);
}

}  // namespace

text::DateOrder date_order_of(const match::Records& records, size_t column) {
  std::vector<std::string_view> cells(records.size());
  for (size_t row = 0; row < cells.size(); ++row)
    cells[row] = table::trimmed(records.cell(row, column));
  return text::evident_date_order(cells).value_or(text::DateOrder::DayFirst);
}

MasterBuilder::MasterBuilder(const match::Records& records, const match::MasterRules& rules,
                             std::span<const std::string> id_columns)
    : records_(records), selectors_(records.columns().size(), rules.otherwise) {
  for (const std::string& name : id_columns) {
    if (const auto column = records.find(name)) id_columns_.push_back(*column);
  }
  for (const auto& [name, selector] : rules.selectors) {
    if (const auto column = records.find(name)) selectors_[*column] = selector;
  }
  for (const auto& source : records.sources()) {
    const auto weight = rules.source_weights.find(source);
    weights_.push_back(weight == rules.source_weights.end() ? 1 : weight->second);
  }
  const auto recency = records.find(rules.recency_column);
  if (recency && !rules.recency_column.empty()) {
    recency_column_ = recency;
    recency_order_ = rules.recency_order ? *rules.recency_order : date_order_of(records, *recency);
  }
}

std::string_view MasterBuilder::id_of(uint32_t row) const {
  for (const size_t column : id_columns_) {
    if (const auto id = table::trimmed(records_.cell(row, column)); !id.empty()) return id;
  }
  return {};
}

int64_t MasterBuilder::time_of(uint32_t row) const {
  const int64_t unknown = select::Offer().time;
  if (!recency_column_) return unknown;
  const std::string_view cell = table::trimmed(records_.cell(row, *recency_column_));
  return text::parse_moment(cell, recency_order_).value_or(unknown);
}

Master MasterBuilder::build(std::span<const uint32_t> rows) const {
  Master master{.rows = {rows.begin(), rows.end()}};
  std::ranges::sort(master.rows, {}, [&](uint32_t row) {
    return std::tuple(records_.source(row), natural_order(id_of(row)), row);
  });
  master.fields.reserve(selectors_.size());
  for (size_t column = 0; column < selectors_.size(); ++column) {
    if (std::ranges::count(id_columns_, column) == 0)
      master.fields.push_back(build_field(column, master.rows));
  }
  return master;
}

MasterField MasterBuilder::build_field(size_t column, std::span<const uint32_t> rows) const {
  MasterField field{column, selectors_[column], {}};
  const auto value_of = [&](uint32_t row) { return table::trimmed(records_.cell(row, column)); };
  std::vector<uint32_t> voters;
  voters.reserve(rows.size());
  std::string_view first;
  bool unanimous = true;
  for (const uint32_t row : rows) {
    const std::string_view value = value_of(row);
    if (value.empty()) continue;
    if (voters.empty()) first = value;
    unanimous = unanimous && value == first;
    voters.push_back(row);
  }
  if (voters.empty()) return field;
  if (unanimous && field.selector != select::Selector::Average) {
    field.values.push_back({std::string(first), std::move(voters)});
    return field;
  }
  // A placeholder wins only where there is nothing else.
  const auto is_empty = [&](uint32_t row) { return match::is_placeholder(value_of(row)); };
  if (!std::ranges::all_of(voters, is_empty)) std::erase_if(voters, is_empty);

  std::vector<select::Offer> offers;
  offers.reserve(voters.size());
  for (const uint32_t row : voters) {
    offers.push_back({{value_of(row)}, weights_[records_.source(row)]});
    if (field.selector == select::Selector::MostRecent) offers.back().time = time_of(row);
  }
  if (field.selector == select::Selector::Average) {
    if (const auto mean = select::average(offers)) {
      field.values.push_back({fmt::format("{:.15g}", *mean), std::move(voters)});
      return field;
    }
  }
  if (field.selector == select::Selector::Majority) keep_majority_spellings(offers);
  const auto chosen = field.selector == select::Selector::Distinct
                          ? select::distinct(offers)
                          : offers[select::choose(field.selector, offers)].values;
  std::unordered_map<std::string_view, size_t> place;
  for (const auto value : chosen) {
    place[value] = field.values.size();
    field.values.push_back({std::string(value), {}});
  }
  for (const uint32_t row : voters) {
    if (const auto found = place.find(value_of(row)); found != place.end()) {
      field.values[found->second].origins.push_back(row);
    }
  }
  return field;
}

}  // namespace reconciler::golden
