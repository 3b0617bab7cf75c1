#include "reconciler/match/master.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inference.hpp"
#include "reconciler/text/date.hpp"
#include "reconciler/text/fold.hpp"
#include "tidy.hpp"
#include "words.hpp"

namespace reconciler::match {
namespace {

/// Seconds since 1970, by the date and any time of day after it.
int64_t moment_of(std::string_view cell, text::DateOrder order) {
  const auto date = read_date(cell, order);
  if (!date || !date->exists()) return select::Offer{}.time;
  return date->seconds_since_1970() + static_cast<int>(text::parse_clock(cell).seconds);
}

std::vector<int64_t> moments_of(const Records& records, size_t column,
                                std::optional<text::DateOrder> known) {
  const Spellings dates = spellings_of(records, column);
  const text::DateOrder order = known ? *known : infer_date_order(dates);
  std::vector<int64_t> by_text, by_row;
  for (const auto text : dates.texts) by_text.push_back(moment_of(table::trimmed(text), order));
  for (const uint32_t text : dates.of_row) by_row.push_back(by_text[text]);
  return by_row;
}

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

text::DateOrder date_order_of(const Records& records, size_t column) {
  return infer_date_order(spellings_of(records, column));
}

MasterBuilder::MasterBuilder(const Records& records, const MasterRules& rules,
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
    times_ = moments_of(records, *recency, rules.recency_order);
  }
}

std::string_view MasterBuilder::id_of(uint32_t row) const {
  for (const size_t column : id_columns_) {
    if (const auto id = table::trimmed(records_.cell(row, column)); !id.empty()) return id;
  }
  return {};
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
  const auto is_empty = [&](uint32_t row) { return is_placeholder(value_of(row)); };
  if (!std::ranges::all_of(voters, is_empty)) std::erase_if(voters, is_empty);

  std::vector<select::Offer> offers;
  offers.reserve(voters.size());
  for (const uint32_t row : voters) {
    offers.push_back({{value_of(row)}, weights_[records_.source(row)]});
    if (!times_.empty()) offers.back().time = times_[row];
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

}  // namespace reconciler::match
