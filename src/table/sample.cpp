#include "sample.hpp"

#include <algorithm>
#include <map>

#include "delimited.hpp"

namespace reconciler::table {

Sample take_sample(std::string_view text, Dialect dialect) {
  constexpr size_t kSampleRows = 50;
  Sample sample{.dialect = dialect};
  Splitter splitter(text, dialect);
  std::vector<std::string_view> cells(std::min(kMaxColumns, text.size() + 1));
  std::map<size_t, size_t> rows_by_width;
  for (const char* start = text.begin(); start < text.end() && sample.rows.size() < kSampleRows;) {
    const Splitter::Row row = splitter.split(start, cells);
    sample.unclosed_quote = row.unclosed_quote;
    if (row.unclosed_quote) break;
    size_t extent = std::min(row.width, cells.size());
    while (extent > 0 && trimmed(cells[extent - 1]).empty()) --extent;
    if (extent > 0) {
      sample.rows.push_back({{start, row.next}, row.width, extent});
      ++rows_by_width[row.width];
    }
    start = row.next;
  }
  for (const auto& [width, rows] : rows_by_width) {
    if (rows < sample.usual_rows) continue;
    sample.usual_width = width;
    sample.usual_rows = rows;
  }
  return sample;
}

std::vector<SampledRow> split_sample(const Sample& sample, std::span<const Shape> shapes) {
  std::vector<SampledRow> rows;
  for (const Shape& shape : shapes) {
    std::vector<std::string_view> cells(shape.extent);
    Splitter splitter(shape.text, sample.dialect);
    splitter.split(shape.text.data(), cells);
    SampledRow& row = rows.emplace_back(SampledRow{shape});
    for (const std::string_view cell : cells) {
      row.is_spaced |= !row.cells.empty() && cell.starts_with(' ');
      row.cells.emplace_back(trimmed(cell));
    }
  }
  return rows;
}

}  // namespace reconciler::table
