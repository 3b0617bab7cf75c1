#include "delimited.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "byte_finder.hpp"

namespace reconciler::table {
namespace {

/// Like `std::find`, but with the C library's vector instructions.
const char* find_byte(const char* from, const char* end, char byte) {
  const size_t offset = std::string_view(from, end).find(byte);
  return offset == std::string_view::npos ? end : from + offset;
}

}  // namespace

Splitter::Splitter(std::string_view text, Dialect dialect, size_t columns)
    : begin_(text.begin()),
      end_(text.end()),
      delimiter_(dialect.delimiter),
      newline_(dialect.newline),
      has_quoting_(dialect.has_quoting),
      columns_(columns) {}

Splitter::Splitter(const Reader& reader)
    : Splitter({reader.layout().header.begin(), reader.layout().body.end()}, reader.layout(),
               reader.layout().columns.size()) {}

bool Splitter::ends_cell(const char* position) const {
  if (position == end_ || *position == delimiter_ || *position == newline_) return true;
  return *position == '\r' && (position + 1 == end_ || position[1] == '\n');
}

bool Splitter::is_on_full_line(const char* position) {
  if (counted_line_.empty() || position < counted_line_.begin() ||
      position >= counted_line_.end()) {
    const size_t start = std::string_view(begin_, position).rfind(newline_) + 1;
    counted_line_ = {begin_ + start, find_byte(position, end_, newline_)};
    const size_t delimiters = std::ranges::count(counted_line_, delimiter_);
    counted_line_is_full_ = delimiters + 1 == columns_;
  }
  return counted_line_is_full_;
}

// Given a quote at the start of a cell, returns the end of the quoted cell; or `quote` itself if it
// is mere text, as in `"Big" Jim`; or null if it is never closed.
const char* Splitter::skip_quoted(const char* quote) {
  if (!has_quoting_) return quote;
  doubled_quotes_ = false;
  const char* close = find_byte(quote + 1, end_, '"');
  while (end_ - close > 1 && close[1] == '"') {
    doubled_quotes_ = true;
    close = find_byte(close + 2, end_, '"');
  }
  const bool closed = close != end_ && ends_cell(close + 1);
  if (closed && delimiter_ != '\t') return close + 1;
  const bool spans_cells = find_byte(quote, close, delimiter_) != close;
  if (delimiter_ == '\t') {
    // Tab-separated files often know no quoting, and two stray quotes must not swallow cells.
    return closed && !(spans_cells && is_on_full_line(quote)) ? close + 1 : quote;
  }
  const bool spans_lines = find_byte(quote, close, newline_) != close;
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
  ByteFinder stops(delimiter_, newline_, start, end_);
  for (size_t width = 1;; ++width) {
    bool quoted = false;
    if (start != end_ && *start == '"') {
      const char* quoted_end = skip_quoted(start);
      if (quoted_end == nullptr) return {.unclosed_quote = start};
      quoted = quoted_end != start;
      stops.skip_to(quoted_end);
    }
    const char* stop = stops.next();
    const auto store = [&](std::string_view cell) {
      if (width <= cells.size()) cells[width - 1] = kUnquote && quoted ? unquote(cell) : cell;
    };
    if (stop == end_ || *stop == newline_) {
      const char* row_end = stop != start && stop[-1] == '\r' ? stop - 1 : stop;
      store({start, row_end});
      return {.end = row_end, .next = stop == end_ ? stop : stop + 1, .width = width};
    }
    store({start, stop});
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
  const char* line_end = find_byte(target, end_, newline_);
  for (ByteFinder quotes('"', '"', row, line_end);;) {
    const char* quote = quotes.next();
    if (quote == line_end) return line_end == end_ ? end_ : line_end + 1;
    if (quote != row && quote[-1] != delimiter_ && quote[-1] != newline_) continue;
    const char* position = skip_quoted(quote);
    if (position == nullptr) return end_;  // The cursor reports it, after any earlier fault.
    if (position > line_end) {
      line_end = find_byte(position, end_, newline_);
      quotes = ByteFinder('"', '"', position, line_end);
    } else {
      quotes.skip_to(position);
    }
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
      if (row.unclosed_quote) {
        reader_.fail(row.unclosed_quote, "a quote is not closed at the end of its cell");
      }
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
    if (count_ <= cells_.size()) {
      reader_.fail(text_.data(), fmt::format("the row is over {} MB", kMaxRowBytes >> 20));
    }
    reader_.fail(text_.data(),
                 fmt::format("the row has {} cells, but the {} has {} (on line {})", count_,
                             reader_.layout().header.empty() ? "first row" : "header",
                             cells_.size(), reader_.layout().header_line()));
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
