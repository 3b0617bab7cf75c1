#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reconciler::table {

constexpr size_t kNoHeader = 0;

/// What is left empty is recognised.
struct ReadOptions {
  char delimiter = 0;
  std::string encoding;            ///< A name that ICU knows.
  std::string sheet;               ///< Of a workbook, or a file of a zip archive.
  std::optional<size_t> header;    ///< Its line, or `kNoHeader`.
  std::optional<size_t> footer;    ///< The number of closing lines that are no records.
  std::vector<std::string> named;  ///< Columns that the user has named, which shows a header.
  bool has_quoting = true;         ///< Only with a `delimiter` can it be false.
  /// Text that is ASCII up to here is taken for UTF-8. Work on bytes alone can save a pass so.
  size_t most_searched_bytes = SIZE_MAX;
  size_t most_inflated_bytes = size_t{2} << 30;
  size_t block_bytes = size_t{1} << 20;  ///< The unit of work for one thread.

  /// Takes one of `kReadOptions` as users give it, and returns false for any other name. Throws
  /// `WrongCall` for a wrong value.
  bool set(std::string_view name, std::string_view value);
};

/// Passes over other names than those of `kReadOptions`.
ReadOptions parse_read_options(const std::map<std::string, std::string>& given);

/// An option as users give it, under the same name on the command line and in a URL.
struct OptionHelp {
  std::string_view name;
  std::string_view value;
  std::string_view help;
};

constexpr auto kReadOptions = std::to_array<OptionHelp>({
    {"delimiter", "comma|semicolon|tab|pipe", "By default it is recognised"},
    {"encoding", "NAME", "Such as windows-1250; Unicode and windows-1252 are recognised"},
    {"sheet", "NAME",
     "The sheet of a workbook, by default the first, or the file of a zip archive"},
    {"header", "LINE|none", "The line that names the columns, if it is not recognised"},
    {"footer", "N", "How many closing lines are no records, if they are not recognised"},
});

}  // namespace reconciler::table
