#pragma once

#include <string_view>
#include <vector>

#include "reconciler/table/reader.hpp"

namespace reconciler::table {

/// Opens and closes a block of code in Markdown.
constexpr std::string_view kFence = "```";

struct Shape {
  std::string_view text;  ///< With its line end.
  size_t width;           ///< The number of cells.
  size_t extent;          ///< The same, without the empty ones at the end.
};

/// The first rows that are not empty, as they look with one delimiter.
struct Sample {
  Dialect dialect;
  std::vector<Shape> rows;
  size_t usual_width = 0;
  size_t usual_rows = 0;
  const char* unclosed_quote = nullptr;
};

struct SampledRow : Shape {
  std::vector<std::string> cells;  ///< Trimmed, up to the extent.
  bool is_spaced = false;          ///< A space follows a delimiter, as in a sentence.
};
using SampledRows = std::span<const SampledRow>;

Sample take_sample(std::string_view text, Dialect dialect);
std::vector<SampledRow> split_sample(const Sample& sample, std::span<const Shape> shapes);

struct HeaderPlace {
  const char* start;
  HeaderDoubt doubt = HeaderDoubt::None;
};

/// The first row of `sample` that is no title. Throws `BadInput` if two rows fit equally well.
HeaderPlace find_header(const Reader& reader, const Sample& sample);

/// Whether the first of `rows`, which stands where the header belongs, is a record like the others.
HeaderDoubt doubt_of_header(SampledRows rows, const std::vector<std::string>& named);

/// The lines at the end of the body that are no records: the last `count` that are not empty, or
/// else those that show it. `records` are the first.
std::string_view find_footer(const Layout& layout, SampledRows records,
                             std::optional<size_t> count);

}  // namespace reconciler::table
