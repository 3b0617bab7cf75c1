#include "delimited.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace reconciler::table {

Splitter::Splitter(std::string_view text, char delimiter, char newline, size_t columns)
    : begin_(text.begin()),
      end_(text.end()),
      delimiter_(delimiter),
      newline_(newline),
      columns_(columns),
      stops_(delimiter, newline, end_),
      quotes_('"', '"', end_) {}

Splitter::Splitter(const Reader& reader)
    : Splitter({reader.layout().header.begin(), reader.bytes().end()}, reader.layout().delimiter,
               reader.layout().newline, reader.layout().columns.size()) {}

bool Splitter::ends_cell(const char* position) const {
  if (position == end_ || *position == delimiter_ || *position == newline_) return true;
  return *position == '\r' && (position + 1 == end_ || position[1] == '\n');
}

bool Splitter::is_on_full_line(const char* position) const {
  const size_t line = std::string_view(begin_, position).rfind(newline_) + 1;
  const auto tabs = std::count(begin_ + line, std::find(position, end_, newline_), delimiter_);
  return static_cast<size_t>(tabs) + 1 == columns_;
}

// Given a quote at the start of a cell, returns the end of the quoted cell; or `quote` itself if it
// is mere text, as in `"Big" Jim`; or null if it is never closed.
const char* Splitter::skip_quoted(const char* quote) {
  doubled_quotes_ = false;
  const char* close = quotes_.find(quote + 1);
  while (end_ - close > 1 && close[1] == '"') {
    doubled_quotes_ = true;
    close = quotes_.find(close + 2);
  }
  const bool closed = close != end_ && ends_cell(close + 1);
  if (closed && delimiter_ != '\t') return close + 1;
  const bool spans_cells = std::find(quote, close, delimiter_) != close;
  if (delimiter_ == '\t') {
    // Tab-separated files often know no quoting, and two stray quotes must not swallow cells.
    return closed && !(spans_cells && is_on_full_line(quote)) ? close + 1 : quote;
  }
  const bool spans_lines = std::find(quote, close, newline_) != close;
  return close == end_ || spans_cells || spans_lines ? nullptr : quote;
}

std::string_view Splitter::unquote(std::string_view cell) {
  cell = cell.substr(1, cell.size() - 2);
  if (!doubled_quotes_) return cell;
  std::string& plain = unquoted_.emplace_back();
  plain.reserve(cell.size());
  for (size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) plain += cell[i];
  return plain;
}

template <bool kUnquote>
Splitter::Row Splitter::split_row(const char* start, std::span<std::string_view> cells) {
  if (!unquoted_.empty()) unquoted_.clear();
  ByteFinder stops = stops_;  // A local copy stays in registers.
  for (size_t width = 1;; ++width) {
    const char* quoted_end = start != end_ && *start == '"' ? skip_quoted(start) : start;
    if (quoted_end == nullptr) return {.unclosed_quote = start};
    const char* stop = stops.find(quoted_end);
    const bool last = stop == end_ || *stop == newline_;
    const char* cell_end = last && stop != start && stop[-1] == '\r' ? stop - 1 : stop;
    if (width <= cells.size()) {
      const std::string_view cell(start, cell_end);
      cells[width - 1] = kUnquote && quoted_end != start ? unquote(cell) : cell;
    }
    if (last) {
      stops_ = stops;
      return {.end = cell_end, .next = stop == end_ ? stop : stop + 1, .width = width};
    }
    start = stop + 1;
  }
}

Splitter::Row Splitter::split(const char* start, std::span<std::string_view> cells) {
  return split_row<true>(start, cells);
}

Splitter::Row Splitter::split_raw(const char* start, std::span<std::string_view> cells) {
  return split_row<false>(start, cells);
}

// Only quotes can hide a line end, so this hops from one to the next and looks at nothing else.
const char* Splitter::row_after(const char* row, const char* target) {
  const char* line_end = std::find(target, end_, newline_);
  for (const char* position = row;;) {
    const size_t offset = std::string_view(position, line_end).find('"');
    if (offset == std::string_view::npos) return line_end == end_ ? end_ : line_end + 1;
    const char* quote = position + offset;
    const bool starts_cell = quote == row || quote[-1] == delimiter_ || quote[-1] == newline_;
    position = starts_cell ? skip_quoted(quote) : quote;
    if (position == nullptr) return end_;  // The cursor reports it, after any earlier fault.
    if (position == quote) ++position;
    if (position > line_end) line_end = std::find(position, end_, newline_);
  }
}

namespace {

class DelimitedCursor final : public Cursor {
 public:
  explicit DelimitedCursor(const Reader& reader) : reader_(reader), splitter_(reader) {
    cells_.resize(reader.layout().columns.size());
  }

  void seek(std::string_view part) override {
    position_ = part.begin();
    limit_ = part.end();
  }

  bool next() override {
    while (position_ < limit_) {
      const Splitter::Row row = splitter_.split(position_, cells_);
      if (row.unclosed_quote) reader_.fail(row.unclosed_quote, "a quote is not closed");
      text_ = {position_, row.end};
      position_ = row.next;
      count_ = row.width;
      if (count_ > cells_.size() || text_.size() > kMaxRowBytes) refuse();
      const auto filled = [](std::string_view cell) { return !trimmed(cell).empty(); };
      if (std::ranges::any_of(cells(), filled)) return true;
    }
    return false;
  }

 private:
  [[noreturn]] void refuse() const {
    reader_.fail(text_.data(), count_ > cells_.size()
                                   ? fmt::format("the row has {} cells, but the header has {}",
                                                 count_, cells_.size())
                                   : fmt::format("the row is over {} MB", kMaxRowBytes >> 20));
  }

  const Reader& reader_;
  Splitter splitter_;
  const char* position_ = nullptr;
  const char* limit_ = nullptr;
};

}  // namespace

std::unique_ptr<Cursor> delimited_cursor(const Reader& reader) {
  return std::make_unique<DelimitedCursor>(reader);
}

}  // namespace reconciler::table
