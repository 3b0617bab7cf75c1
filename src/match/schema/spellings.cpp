#include "schema/spellings.hpp"

#include <array>
#include <span>

#include "reconciler/match/placeholders.hpp"
#include "reconciler/table/layout.hpp"
#include "support/hashing.hpp"

namespace reconciler::match {
namespace {

/// Rows go in small batches, so that their lookups wait for memory together.
constexpr size_t kRowsReadTogether = 32;

class SpellingCollector {
 public:
  SpellingCollector(const Records& records, size_t column) : records_(records), column_(column) {
    spellings_.of_row.resize(records.size());
  }

  void look_ahead(size_t start, size_t size) {
    for (size_t i = 0; i < size; ++i) {
      cells_[i] = records_.cell(start + i, column_);
      hashes_[i] = hash_of(cells_[i]);
      known_.expect(hashes_[i]);
    }
  }

  /// Takes the rows that were last looked at.
  void take(size_t start, size_t size) {
    // A column that starts with hardly a repeat will need room for about all of its rows.
    constexpr size_t kRowsToJudge = 512 * kRowsReadTogether;
    if (start == kRowsToJudge && spellings_.texts.size() * 20 > filled_ * 19)
      reserve(records_.size() * filled_ / start);
    for (size_t i = 0; i < size; ++i) {
      if (cells_[i].empty()) continue;
      ++filled_;
      uint32_t& text = known_[hashes_[i]];
      if (text == 0) {
        text = spellings_.texts.size();
        spellings_.texts.push_back(cells_[i]);
        spellings_.lots.push_back(hashes_[i] >> 32);
      }
      spellings_.of_row[start + i] = text;
    }
  }

  Spellings finish() {
    known_ = {};
    spellings_.counts.resize(spellings_.texts.size());
    for (const uint32_t text : spellings_.of_row) ++spellings_.counts[text];
    return std::move(spellings_);
  }

 private:
  void reserve(size_t texts) {
    known_.reserve(texts);
    spellings_.texts.reserve(texts + 1);
    spellings_.lots.reserve(texts + 1);
  }

  const Records& records_;
  size_t column_;
  Spellings spellings_ = {.texts = {""}, .lots = {0}};
  HashCounts known_;
  size_t filled_ = 0;
  std::array<std::string_view, kRowsReadTogether> cells_;
  std::array<uint64_t, kRowsReadTogether> hashes_ = {};
};

/// Reads several columns in one pass, as fetching a row costs more than reading one of its cells.
std::vector<Spellings> read_columns(const Records& records, std::span<const size_t> columns) {
  std::vector<SpellingCollector> collectors;
  collectors.reserve(columns.size());
  for (const size_t column : columns) collectors.emplace_back(records, column);
  for (size_t start = 0; start < records.size(); start += kRowsReadTogether) {
    const size_t size = std::min(kRowsReadTogether, records.size() - start);
    for (auto& collector : collectors) collector.look_ahead(start, size);
    for (auto& collector : collectors) collector.take(start, size);
  }
  std::vector<Spellings> result(columns.size());
  std::ranges::transform(collectors, result.begin(), &SpellingCollector::finish);
  return result;
}

}  // namespace

Spellings spellings_of(const Records& records, size_t column) {
  return std::move(read_columns(records, {&column, 1})[0]);
}

ValueSample sample_of(const Spellings& column) {
  constexpr size_t kWanted = 500;
  const size_t stride = column.texts.size() / kWanted + 1;
  ValueSample sample;
  for (size_t i = 1; i < column.texts.size(); ++i) {
    if (column.lots[i] % stride != 0 || is_placeholder(column.texts[i])) continue;
    // A common value counts for more than a slip, and yet copies of one row cannot take over.
    sample.values.emplace_back(table::trimmed(column.texts[i]), std::bit_width(column.counts[i]));
  }
  return sample;
}

bool occur_together(const Spellings& a, const Spellings& b) {
  for (size_t row = 0; row < a.of_row.size(); ++row) {
    if (a.of_row[row] != 0 && b.of_row[row] != 0) return true;
  }
  return false;
}

std::vector<Spellings> collect_spellings(const Records& records, const Workers& workers) {
  std::vector<Spellings> columns(records.columns().size());
  constexpr size_t kColumnsInPass = 3;
  const size_t passes = (columns.size() + kColumnsInPass - 1) / kColumnsInPass;
  workers.each("reading", passes, [&](size_t pass) {
    std::vector<size_t> own;
    for (size_t column = pass; column < columns.size(); column += passes) own.push_back(column);
    auto read = read_columns(records, own);
    for (size_t i = 0; i < own.size(); ++i) columns[own[i]] = std::move(read[i]);
  });
  return columns;
}

}  // namespace reconciler::match
