#include "reconciler/match/records.hpp"

#include <algorithm>
#include <limits>

#include "reconciler/base/error.hpp"
#include "support/hashing.hpp"

namespace reconciler::match {
namespace {

constexpr uint32_t kNoPlace = std::numeric_limits<uint32_t>::max();
constexpr size_t kMostBatchBytes = size_t{1} << 30;

using table::column_key;

}  // namespace

void Records::add(const table::Table& table, std::string_view source) {
  add(table, source, table.columns());
}

void Records::add(const table::Table& table, std::string_view source,
                  std::vector<std::string> names) {
  start_batch(&table, source_named(source), std::move(names));
  const auto batch = static_cast<uint32_t>(batches_.size() - 1);
  for (uint32_t index = 0; index < table.size(); ++index) rows_.push_back({batch, index});
}

void Records::add(std::span<const Cell> cells, std::string_view source) {
  const uint32_t source_index = source_named(source);
  const bool continues = !batches_.empty() && batches_.back().table == nullptr &&
                         batches_.back().source == source_index &&
                         batches_.back().bytes.size() < kMostBatchBytes &&
                         std::ranges::equal(cells, last_names_, {}, &Cell::column);
  if (!continues) {
    std::vector<std::string> names;
    for (const Cell& cell : cells) names.emplace_back(cell.column);
    start_batch(nullptr, source_index, std::move(names));
  }
  Batch& batch = batches_.back();
  for (const Cell& cell : cells) batch.bounds.push_back((batch.bytes += cell.value).size());
  rows_.push_back(
      {static_cast<uint32_t>(batches_.size() - 1), continues ? rows_.back().index + 1 : 0});
}

void Records::add(const Records& others) {
  for (size_t row = 0; row < others.size();) {
    const uint32_t from = others.rows_[row].batch;
    const Batch& theirs = others.batches_[from];
    std::vector<std::string> names;
    for (const uint32_t column : theirs.columns) names.push_back(others.columns_[column]);
    start_batch(nullptr, source_named(others.sources_[theirs.source]), std::move(names));
    Batch& batch = batches_.back();
    for (uint32_t index = 0; row < others.size() && others.rows_[row].batch == from; ++row) {
      for (const uint32_t column : theirs.columns)
        batch.bounds.push_back((batch.bytes += others.cell(row, column)).size());
      rows_.push_back({static_cast<uint32_t>(batches_.size() - 1), index++});
    }
    batch.bytes.shrink_to_fit();
    batch.bounds.shrink_to_fit();
  }
}

uint32_t Records::source_named(std::string_view name) {
  const size_t index = std::ranges::find(sources_, name) - sources_.begin();
  if (index == sources_.size()) sources_.emplace_back(name);
  return index;
}

void Records::start_batch(const table::Table* table, uint32_t source,
                          std::vector<std::string> names) {
  Batch batch{.table = table, .source = source};
  for (std::string& name : table::distinct_columns(names)) {
    const auto [entry, added] = column_by_key_.try_emplace(column_key(name), columns_.size());
    if (added) columns_.push_back(std::move(name));
    batch.columns.push_back(entry->second);
  }
  batch.places.assign(columns_.size(), kNoPlace);
  for (uint32_t place = 0; place < names.size(); ++place)
    batch.places[batch.columns[place]] = place;
  batches_.push_back(std::move(batch));
  last_names_ = std::move(names);
}

std::optional<size_t> Records::find(std::string_view column) const {
  const auto found = column_by_key_.find(column_key(column));
  if (found == column_by_key_.end()) return std::nullopt;
  return found->second;
}

size_t Records::require(std::string_view column) const {
  if (const auto found = find(column)) return *found;
  return table::require_column(columns_, column, Fault::WrongCall);
}

std::string_view Records::cell(size_t row, size_t column) const {
  const auto [batch_index, index] = rows_[row];
  const Batch& batch = batches_[batch_index];
  if (column >= batch.places.size() || batch.places[column] == kNoPlace) return {};
  if (batch.table != nullptr) return batch.table->cell(index, batch.places[column]);
  const size_t at = index * batch.columns.size() + batch.places[column];
  return {batch.bytes.data() + batch.bounds[at], batch.bounds[at + 1] - batch.bounds[at]};
}

void Records::prefetch(std::span<const uint32_t> rows) const {
  for (const uint32_t row : rows) match::prefetch(&rows_[row]);
  for (const uint32_t row : rows) {
    const auto columns = columns_of(row);
    if (columns.empty()) continue;
    match::prefetch(cell(row, columns.front()).data());
    match::prefetch(cell(row, columns.back()).data());
  }
}

std::optional<std::string_view> Records::document(size_t row) const {
  const table::Table* table = batches_[rows_[row].batch].table;
  if (table == nullptr || table->layout().format == table::Format::Delimited) return std::nullopt;
  return table->raw(rows_[row].index);
}

std::span<const uint32_t> Records::columns_of(size_t row) const {
  return batches_[rows_[row].batch].columns;
}

}  // namespace reconciler::match
