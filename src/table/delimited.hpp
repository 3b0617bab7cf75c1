#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/table/reader.hpp"

namespace reconciler::table {

/// Splits delimited text into rows and cells. Every position is within `text`.
class Splitter {
 public:
  /// `columns` is 0 while the header is unknown.
  Splitter(std::string_view text, Dialect dialect, size_t columns = 0);
  explicit Splitter(const Reader& reader);

  struct Row {
    const char* end = nullptr;             ///< Before the line end.
    const char* next = nullptr;            ///< After it.
    const char* unclosed_quote = nullptr;  ///< If set, the rest means nothing.
    size_t width = 0;                      ///< May be more than `cells` had room for.
  };

  /// Fills `cells` with the cells of the row at `start`, unquoted. They last until the next call.
  Row split(const char* start, std::span<std::string_view> cells);
  /// The same, but the cells are as written, quotes and all.
  Row split_raw(const char* start, std::span<std::string_view> cells);
  /// The start of the first row after `target`, given the start of an earlier row.
  const char* row_after(const char* row, const char* target);

 private:
  template <bool kUnquote>
  Row split_row(const char* start, std::span<std::string_view> cells);
  const char* skip_quoted(const char* quote);
  bool ends_cell(const char* position) const;
  bool is_on_full_line(const char* position);
  std::string_view unquote(std::string_view cell);

  const char* begin_;
  const char* end_;
  char delimiter_;
  char newline_;
  bool has_quoting_;
  size_t columns_;
  bool doubled_quotes_ = false;    ///< Whether the cell last skipped had any.
  std::string_view counted_line_;  ///< Remembered, as a long line may be asked about for each cell.
  bool counted_line_is_full_ = false;
  std::deque<std::string> unquoted_;
};

std::unique_ptr<Cursor> delimited_cursor(const Reader& reader);

/// Finds the delimiter, the header and the closing lines, as far as `options` do not give them.
/// `text` follows any byte order mark.
Layout recognise_delimited(const Reader& reader, std::string_view text, const ReadOptions& options);

}  // namespace reconciler::table
