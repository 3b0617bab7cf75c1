// Works out the delimiter and the header of delimited text from its first rows.

#include <algorithm>
#include <map>
#include <tuple>

#include "delimited.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/table/delimiter.hpp"
#include "sample.hpp"

namespace reconciler::table {
namespace {

constexpr size_t kSampleRows = 50;
constexpr size_t kSampleBytes = size_t{4} << 20;

/// The right delimiter splits most rows, and into the same number of cells.
auto fitness_of(const Sample& sample) {
  const auto& rows = sample.rows;
  const double all = static_cast<double>(rows.size()) + (sample.unclosed_quote != nullptr ? 1 : 0);
  const auto split = std::ranges::count_if(rows, [](const Shape& row) { return row.width > 1; });
  return std::tuple(sample.usual_width > 1 ? split / all : 0, sample.usual_rows / all,
                    sample.usual_width);
}

Sample take_sample(std::string_view text, char delimiter, char newline) {
  Sample sample{.delimiter = delimiter, .newline = newline};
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

Sample best_sample(std::string_view text, char newline) {
  Sample best = take_sample(text, kDelimiters[0], newline);
  for (const char delimiter : kDelimiters.substr(1)) {
    Sample other = take_sample(text, delimiter, newline);
    if (other.usual_width > 1 && fitness_of(other) > fitness_of(best)) best = std::move(other);
  }
  return best;
}

// Read as cells, the records would lose their meaning without any fault showing.
void refuse_json_below_text(const Reader& reader, const Sample& sample) {
  const auto is_json = [](const Shape& row) {
    return row.text.starts_with("{\"") || row.text.starts_with("[{\"");
  };
  const auto json = std::ranges::find_if(sample.rows, is_json);
  if (json == sample.rows.end() || sample.rows.front().width == sample.usual_width) return;
  reader.fail(json->text.data(), "JSON starts here; remove the text above it");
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
  refuse_json_below_text(reader, sample);
  const auto [header, may_be_title] = find_header(reader, sample);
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
          .body = {row.end, text.end()},
          .header_may_be_title = may_be_title};
}

}  // namespace reconciler::table
