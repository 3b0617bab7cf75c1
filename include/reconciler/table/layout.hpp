#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/table/columns.hpp"

namespace reconciler::table {

constexpr size_t kMaxColumns = 16384;
constexpr size_t kMaxRowBytes = size_t{64} << 20;
constexpr size_t kMaxJsonDepth = 64;

enum class Format { Delimited, JsonArray, JsonLines };

struct Dialect {
  char delimiter = ',';
  char newline = '\n';      ///< '\r' only if lines end in nothing else.
  bool has_quoting = true;  ///< If not, every quote is text.
};

/// What else the first row below the titles may be than a header. If it is `Absent`, that row was
/// taken for a record.
enum class HeaderDoubt { None, MayBeTitle, MayBeRecord, Absent };

/// How a table is written. The views are parts of the input.
struct Layout : Dialect {
  Format format = Format::Delimited;
  /// Names as written. JSON is flattened, in order of appearance: `name.first`, `phones.0`.
  std::vector<std::string> columns;
  std::string_view title;   ///< All that precedes the header, a byte order mark included.
  std::string_view header;  ///< Without its line end. Empty for JSON, and if there is none.
  std::string_view body;    ///< From the end of the header, or from the first record.
  std::string_view footer;  ///< Closing lines that are no records.
  HeaderDoubt header_doubt = HeaderDoubt::None;

  size_t header_line() const;
  /// The warning for `header_doubt`.
  std::optional<std::string> doubt() const;
  /// Of that doubt, a title, closing lines, and columns with one name.
  std::vector<std::string> warnings() const;
  /// "csv", "tsv", "json" or "jsonl".
  std::string extension() const;
  std::optional<size_t> find(std::string_view name) const { return find_column(columns, name); }
  size_t require(std::string_view name) const { return require_column(columns, name); }
};

/// `text` without spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

}  // namespace reconciler::table
