// Works out the layout of delimited text from its first rows.

#include <algorithm>
#include <tuple>
#include <utility>

#include "delimited.hpp"
#include "json.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/table/columns.hpp"
#include "reconciler/table/delimiter.hpp"
#include "sample.hpp"

namespace reconciler::table {
namespace {

constexpr size_t kSampleBytes = size_t{4} << 20;

/// The right delimiter splits most rows, and into the same number of cells.
auto fitness_of(const Sample& sample) {
  const auto& rows = sample.rows;
  const double all = static_cast<double>(rows.size()) + (sample.unclosed_quote != nullptr ? 1 : 0);
  const auto split = std::ranges::count_if(rows, [](const Shape& row) { return row.width > 1; });
  return std::tuple(sample.usual_width > 1 ? split / all : 0, sample.usual_rows / all,
                    sample.usual_width);
}

Sample best_sample(std::string_view text, char newline) {
  Sample best = take_sample(text, {kDelimiters[0], newline});
  for (const char delimiter : kDelimiters.substr(1)) {
    Sample other = take_sample(text, {delimiter, newline});
    if (other.usual_width > 1 && fitness_of(other) > fitness_of(best)) best = std::move(other);
  }
  return best;
}

// Read as cells, the records would lose their meaning without any fault showing.
void refuse_json_below_text(const Reader& reader, std::string_view text, const Sample& sample) {
  constexpr std::string_view kProblem = "JSON starts here; remove the text above it";
  if (recognise_json(reader, text)) reader.fail(text.data(), kProblem);
  const auto is_json = [](const Shape& row) {
    return row.text.starts_with("{\"") || row.text.starts_with("[{\"");
  };
  const auto json = std::ranges::find_if(sample.rows, is_json);
  if (json == sample.rows.end() || sample.rows.front().width == sample.usual_width) return;
  reader.fail(json->text.data(), kProblem);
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

/// `text` from the start of a line, counting from 1.
std::string_view from_line(const Reader& reader, std::string_view text, size_t line, char newline) {
  for (size_t passed = 1; passed < line; ++passed) {
    const size_t end = text.find(newline);
    if (end == text.npos || trimmed(text.substr(end)).empty()) {
      throw Error(Fault::BadInput, "{} ends before line {}", reader.name(), line);
    }
    text.remove_prefix(end + 1);
  }
  return text;
}

/// Reads the first row of `text` as the header or, if the list has none, only counts its cells.
void read_header(const Reader& reader, std::string_view text, bool is_absent, size_t usual_width,
                 Layout& layout) {
  std::vector<std::string_view> names(std::min(kMaxColumns, text.size() + 1));
  Splitter splitter(text, layout);
  const Splitter::Row row = splitter.split(text.begin(), names);
  if (row.unclosed_quote) reader.fail(row.unclosed_quote, "a quote is not closed");
  const size_t width = is_absent ? std::max(row.width, usual_width) : row.width;
  if (width > kMaxColumns || std::cmp_greater(row.end - text.begin(), kSampleBytes)) {
    throw Error(Fault::TooLarge, "The header of {} is over {} columns or {} MB", reader.name(),
                kMaxColumns, kSampleBytes >> 20);
  }
  for (size_t column = 0; column < width; ++column) {
    layout.columns.push_back(is_absent ? numbered_column(column) : std::string(names[column]));
  }
  layout.title = {reader.bytes().begin(), text.begin()};
  layout.header = {text.begin(), is_absent ? text.begin() : row.end};
  layout.body = {layout.header.end(), text.end()};
}

}  // namespace

Layout recognise_delimited(const Reader& reader, std::string_view text,
                           const ReadOptions& options) {
  char delimiter = options.delimiter;
  if (declares_delimiter(text)) {
    if (delimiter == 0) delimiter = text[4];
    text.remove_prefix(5);
  }
  const char newline = find_newline(text.substr(0, kSampleBytes));
  if (text.starts_with(kFence) && !options.header) text = from_line(reader, text, 2, newline);
  text = from_line(reader, text, options.header.value_or(1), newline);
  const std::string_view start = text.substr(0, kSampleBytes);
  const Sample sample = delimiter != 0
                            ? take_sample(start, {delimiter, newline, options.has_quoting})
                            : best_sample(start, newline);
  if (sample.rows.empty()) {
    if (sample.unclosed_quote) reader.fail(sample.unclosed_quote, "a quote is not closed");
    throw Error(Fault::BadInput, "{} is empty: a table needs a header", reader.name());
  }
  refuse_json_below_text(reader, text, sample);
  const HeaderPlace place =
      options.header ? HeaderPlace{sample.rows[0].text.data()} : find_header(reader, sample);
  const auto is_above = [&](const Shape& row) { return row.text.data() < place.start; };
  const auto rows =
      split_sample(sample, {std::ranges::find_if_not(sample.rows, is_above), sample.rows.end()});

  Layout layout{sample.dialect};
  layout.header_doubt = place.doubt;
  if (!options.header && place.doubt == HeaderDoubt::None) {
    layout.header_doubt = doubt_of_header(rows, options.named);
  }
  const bool is_absent = options.header == kNoHeader || layout.header_doubt == HeaderDoubt::Absent;
  read_header(reader, {place.start, text.end()}, is_absent, sample.usual_width, layout);
  layout.footer = find_footer(layout, SampledRows(rows).subspan(is_absent ? 0 : 1), options.footer);
  layout.body.remove_suffix(layout.footer.size());
  return layout;
}

}  // namespace reconciler::table
