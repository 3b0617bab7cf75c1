#pragma once

#include <string_view>
#include <vector>

#include "reconciler/table/reader.hpp"

namespace reconciler::table {

struct Shape {
  std::string_view text;  ///< With its line end.
  size_t width;           ///< The number of cells.
  size_t extent;          ///< The same, without the empty ones at the end.
};

/// The first rows that are not empty, as they look with one delimiter.
struct Sample {
  char delimiter = ',';
  char newline = '\n';
  std::vector<Shape> rows;
  size_t usual_width = 0;
  size_t usual_rows = 0;
  const char* unclosed_quote = nullptr;
};

struct HeaderPlace {
  const char* start;
  bool may_be_title = false;
};

/// The first row of `sample` that is no title. Throws `BadInput` if two rows fit equally well.
HeaderPlace find_header(const Reader& reader, const Sample& sample);

}  // namespace reconciler::table
