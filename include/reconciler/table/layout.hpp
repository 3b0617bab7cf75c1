#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reconciler::table {

constexpr size_t kMaxColumns = 16384;
constexpr size_t kMaxRowBytes = size_t{64} << 20;
constexpr size_t kMaxJsonDepth = 64;

enum class Format { Delimited, JsonArray, JsonLines };

/// How a table is written. The views are parts of the input.
struct Layout {
  Format format = Format::Delimited;
  char delimiter = ',';
  char newline = '\n';  ///< '\r' only if lines end in nothing else.
  /// Names as written. JSON is flattened, in order of appearance: `name.first`, `phones.0`.
  std::vector<std::string> columns;
  std::string_view title;            ///< All that precedes the header, a byte order mark included.
  std::string_view header;           ///< Without its line end. Empty for JSON.
  std::string_view body;             ///< From the end of the header, or from the first JSON record.
  bool header_may_be_title = false;  ///< The row below it could be a header too.

  size_t header_line() const;
  /// A warning, if `header_may_be_title`.
  std::optional<std::string> doubt() const;
  /// "csv", "tsv", "json" or "jsonl".
  std::string extension() const;
  /// The column of this name, or else the first that differs only in case and surrounding spaces.
  std::optional<size_t> find(std::string_view name) const;
  /// Like `find`, but a missing column is an error that lists the columns there are.
  size_t require(std::string_view name) const;
};

/// `text` without spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

}  // namespace reconciler::table
