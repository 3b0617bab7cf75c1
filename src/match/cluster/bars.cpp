#include "cluster/bars.hpp"

#include <algorithm>

#include "roles/traits.hpp"
#include "schema/spellings.hpp"
#include "support/hashing.hpp"

namespace reconciler::match {
namespace {

/// A rule compares values as the matcher does, so another spelling of one date is no difference.
std::vector<uint64_t> values_under(const Rule& rule, const Records& records,
                                   std::span<const ColumnRole> roles) {
  std::vector<uint64_t> of_row(records.size());
  const auto column = records.find(rule.column);
  if (!column) return of_row;
  Role role = Role::Text;
  for (const ColumnRole& entry : roles) {
    if (records.find(entry.column) == column) role = entry.role;
  }
  const Spellings spellings = spellings_of(records, *column);
  const Reading reading{
      .date_order = text::evident_date_order(spellings.texts).value_or(text::DateOrder::DayFirst)};
  std::vector<uint64_t> of_text;
  for (const std::string_view cell : spellings.texts) {
    std::string value = tidy(cell, rule.year_only ? Role::BirthDate : role, reading);
    if (rule.year_only) value = value.substr(0, 4);
    std::erase(value, ' ');
    of_text.push_back(value.empty() ? 0 : hash_of(value));
  }
  std::ranges::transform(spellings.of_row, of_row.begin(), [&](uint32_t i) { return of_text[i]; });
  return of_row;
}

}  // namespace

std::string describe(Bar bar, std::span<const Rule> rules) {
  if (bar.kind == Bar::kDecision) return "a decision keeps them so";
  if (bar.kind == Bar::kSource) return "no source holds an entity twice";
  return "a rule says that \"" + rules[bar.index].column + "\" never differs";
}

void Marks::add(Bar bar, uint64_t stand) {
  const std::pair mark(bar, stand);
  const auto place = std::ranges::lower_bound(stands_, mark);
  if (place == stands_.end() || *place != mark) stands_.insert(place, mark);
}

void Marks::add(const Marks& other) {
  for (const auto& [bar, stand] : other.stands_) add(bar, stand);
}

std::optional<Bar> Marks::clash_with(const Marks& other) const {
  for (const auto& [bar, stand] : other.stands_) {
    auto own = std::ranges::lower_bound(stands_, std::pair(bar, uint64_t{0}));
    for (; own != stands_.end() && own->first == bar; ++own) {
      if (own->second != stand) return bar;
    }
  }
  return std::nullopt;
}

Bars::Bars(const Records& records, std::span<const ColumnRole> roles, const Settings& settings,
           const Run& run)
    : records_(records), one_per_source_(settings.one_per_source) {
  for (uint32_t decision = 0; decision < run.apart.size(); ++decision) {
    apart_.emplace(run.apart[decision].first, decision);
    apart_.emplace(run.apart[decision].second, decision);
  }
  for (const Rule& rule : settings.never_differ)
    values_.push_back(values_under(rule, records, roles));
}

uint64_t Bars::hash_of_rules(uint32_t row) const {
  uint64_t hash = 0;
  for (const auto& of_row : values_) hash = mix(hash + of_row[row]);
  return hash;
}

Marks Bars::marks_of(std::span<const uint32_t> rows) const {
  Marks marks;
  for (const uint32_t row : rows) marks.add(marks_of(row));
  return marks;
}

Marks Bars::marks_of(uint32_t row) const {
  Marks marks;
  const auto [begin, end] = apart_.equal_range(row);
  for (auto named = begin; named != end; ++named) marks.add({Bar::kDecision, named->second}, row);
  if (one_per_source_) marks.add({Bar::kSource, records_.source(row)}, row);
  for (uint32_t rule = 0; rule < values_.size(); ++rule) {
    if (values_[rule][row] != 0) marks.add({Bar::kRule, rule}, values_[rule][row]);
  }
  return marks;
}

}  // namespace reconciler::match
