// Works out the delimiter and the header of delimited text from its first rows.

#include <algorithm>
#include <map>
#include <tuple>

#include "delimited.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/table/delimiter.hpp"

namespace reconciler::table {
namespace {

constexpr size_t kSampleRows = 50;
constexpr size_t kSampleBytes = size_t{4} << 20;

struct Shape {
  const char* start;
  size_t width;   ///< The number of cells.
  size_t extent;  ///< The same, without the empty ones at the end.
};

/// The first rows that are not empty, as they look with one delimiter.
struct Sample {
  char delimiter = ',';
  std::vector<Shape> rows;
  size_t usual_width = 0;
  size_t usual_rows = 0;
  const char* unclosed_quote = nullptr;

  /// The right delimiter splits most rows, and into the same number of cells.
  auto fitness() const {
    const double all = static_cast<double>(rows.size()) + (unclosed_quote != nullptr ? 1 : 0);
    const auto split = std::ranges::count_if(rows, [](const Shape& row) { return row.width > 1; });
    return std::tuple(usual_width > 1 ? split / all : 0, usual_rows / all, usual_width);
  }
};

Sample take_sample(std::string_view text, char delimiter, char newline) {
  Sample sample{.delimiter = delimiter};
  Splitter splitter(text, delimiter, newline, 0);
  std::vector<std::string_view> cells(std::min(kMaxColumns, text.size() + 1));
  std::map<size_t, size_t> rows_by_width;
  for (const char* start = text.begin(); start < text.end() && sample.rows.size() < kSampleRows;) {
    const Splitter::Row row = splitter.split(start, cells);
    sample.unclosed_quote = row.unclosed_quote;
    if (row.unclosed_quote) break;
    size_t extent = std::min(row.width, cells.size());
    while (extent > 0 && trimmed(cells[extent - 1]).empty()) --extent;
    if (extent > 0) {
      sample.rows.push_back({start, row.width, extent});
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

Sample best_sample(std::string_view text, char newline) {
  Sample best = take_sample(text, kDelimiters[0], newline);
  for (const char delimiter : kDelimiters.substr(1)) {
    Sample other = take_sample(text, delimiter, newline);
    if (other.usual_width > 1 && other.fitness() > best.fitness()) best = std::move(other);
  }
  return best;
}

// A title fills at most half of the table's width. A header that is only a little narrower than
// its rows is no title, but a fault to report.
const char* find_header(const Sample& sample) {
  size_t extent = 0;
  for (const Shape& row : sample.rows) {
    if (row.width == sample.usual_width) extent = std::max(extent, row.extent);
  }
  const auto header =
      std::ranges::find_if(sample.rows, [&](const Shape& row) { return row.extent * 2 > extent; });
  const bool heads_rows = sample.usual_rows > 1 && header + 1 != sample.rows.end();
  return heads_rows ? header->start : sample.rows.front().start;
}

// Read as cells, the records would lose their meaning without any fault showing.
void refuse_json_below_text(const Reader& reader, const Sample& sample) {
  const auto is_json = [&](const Shape& row) {
    const std::string_view start = std::string_view(row.start, reader.bytes().end()).substr(0, 3);
    return start.starts_with("{\"") || start == "[{\"";
  };
  const auto json = std::ranges::find_if(sample.rows, is_json);
  if (json == sample.rows.end() || sample.rows.front().width == sample.usual_width) return;
  reader.fail(json->start, "JSON starts here; remove the text above it");
}

bool is_delimiter(char c) { return kDelimiters.find(c) != std::string_view::npos; }

/// Whether the first line names the delimiter in Excel's way, as `sep=;`.
bool declares_delimiter(std::string_view text) {
  return text.size() > 5 && text.starts_with("sep=") && is_delimiter(text[4]) &&
         (text[5] == '\r' || text[5] == '\n');
}

/// By the first line end outside quotes.
char find_newline(std::string_view text) {
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool may_open = i == 0 || text[i - 1] == '"' || is_delimiter(text[i - 1]);
    if (text[i] == '"' && (quoted || may_open)) quoted = !quoted;
    if (quoted || (text[i] != '\r' && text[i] != '\n')) continue;
    const size_t after = text.find_first_not_of('\r', i);
    return after != std::string_view::npos && text[after] == '\n' ? '\n' : '\r';
  }
  return '\n';
}

}  // namespace

Layout recognise_delimited(const Reader& reader, std::string_view text, char delimiter) {
  if (declares_delimiter(text)) {
    if (delimiter == 0) delimiter = text[4];
    text.remove_prefix(5);
  }
  const std::string_view start = text.substr(0, kSampleBytes);
  const char newline = find_newline(start);
  const Sample sample =
      delimiter != 0 ? take_sample(start, delimiter, newline) : best_sample(start, newline);
  if (sample.rows.empty()) {
    if (sample.unclosed_quote) reader.fail(sample.unclosed_quote, "a quote is not closed");
    throw Error(Fault::BadInput, "{} is empty: a table needs a header", reader.name());
  }
  const char* header = find_header(sample);
  refuse_json_below_text(reader, sample);
  std::vector<std::string_view> names(std::min(kMaxColumns, text.size() + 1));
  Splitter splitter(text, sample.delimiter, newline, 0);
  const Splitter::Row row = splitter.split(header, names);
  if (row.unclosed_quote) reader.fail(row.unclosed_quote, "a quote is not closed");
  if (row.width > kMaxColumns || row.end > start.end()) {
    throw Error(Fault::TooLarge, "The header of {} is over {} columns or {} MB", reader.name(),
                kMaxColumns, kSampleBytes >> 20);
  }
  names.resize(row.width);
  return {.delimiter = sample.delimiter,
          .newline = newline,
          .columns = {names.begin(), names.end()},
          .title = {reader.bytes().begin(), header},
          .header = {header, row.end},
          .body = {row.end, text.end()}};
}

}  // namespace reconciler::table
