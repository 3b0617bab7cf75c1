#include "spellings.hpp"

#include <array>

#include "hashing.hpp"

namespace reconciler::match {

Spellings spellings_of(const Records& records, size_t column) {
  Spellings spellings{
      .texts = {""}, .counts = {0}, .of_row = std::vector<uint32_t>(records.size())};
  HashCounts known;
  // Rows go in small batches, so that their lookups wait for memory together.
  constexpr size_t kBatch = 32;
  std::array<std::string_view, kBatch> cells;
  std::array<uint64_t, kBatch> hashes;
  for (size_t start = 0; start < records.size(); start += kBatch) {
    const size_t size = std::min(kBatch, records.size() - start);
    for (size_t i = 0; i < size; ++i) {
      cells[i] = records.cell(start + i, column);
      hashes[i] = hash_of(cells[i]);
      known.expect(hashes[i]);
    }
    for (size_t i = 0; i < size; ++i) {
      if (cells[i].empty()) continue;
      uint32_t& text = known[hashes[i]];
      if (text == 0) {
        text = spellings.texts.size();
        spellings.texts.push_back(cells[i]);
      }
      spellings.of_row[start + i] = text;
    }
  }
  spellings.counts.resize(spellings.texts.size());
  for (const uint32_t text : spellings.of_row) ++spellings.counts[text];
  return spellings;
}

bool occur_together(const Spellings& a, const Spellings& b) {
  for (size_t row = 0; row < a.of_row.size(); ++row) {
    if (a.of_row[row] != 0 && b.of_row[row] != 0) return true;
  }
  return false;
}

std::vector<Spellings> collect_spellings(const Records& records, const Workers& workers) {
  std::vector<Spellings> columns(records.columns().size());
  workers.each("reading", columns.size(),
               [&](size_t column) { columns[column] = spellings_of(records, column); });
  return columns;
}

}  // namespace reconciler::match
