// Tells the header of delimited text from the titles above it.

#include <algorithm>
#include <cctype>

#include "delimited.hpp"
#include "reconciler/base/error.hpp"
#include "sample.hpp"

namespace reconciler::table {
namespace {

struct SampledRow : Shape {
  std::vector<std::string> cells;  ///< Trimmed, up to the extent.
  bool is_spaced = false;          ///< A space follows a delimiter, as in a sentence.
};
using SampledRows = std::span<const SampledRow>;

std::vector<SampledRow> split_sample(const Sample& sample, std::span<const Shape> shapes) {
  std::vector<SampledRow> rows;
  for (const Shape& shape : shapes) {
    std::vector<std::string_view> cells(shape.extent);
    Splitter splitter(shape.text, sample.delimiter, sample.newline, 0);
    splitter.split(shape.text.data(), cells);
    SampledRow& row = rows.emplace_back(SampledRow{shape});
    for (const std::string_view cell : cells) {
      row.is_spaced |= !row.cells.empty() && cell.starts_with(' ');
      row.cells.emplace_back(trimmed(cell));
    }
  }
  return rows;
}

/// From most to least like a column's name: `city`, `a7` or `an@example.org`, `2024-05-01`.
enum class CellLook { Word, Code, Number };

CellLook look_of(std::string_view cell) {
  if (std::isdigit(static_cast<unsigned char>(cell.front())) != 0) return CellLook::Number;
  return cell.find_first_of("0123456789@") == cell.npos ? CellLook::Word : CellLook::Code;
}

enum class RowLook { Record, Either, Names };

/// How the first of `rows` compares with the others, column by column.
RowLook look_of_first(SampledRows rows) {
  const std::vector<std::string>& cells = rows.front().cells;
  bool stands_out = false;
  for (size_t column = 0; column < cells.size(); ++column) {
    if (cells[column].empty() || look_of(cells[column]) == CellLook::Number) return RowLook::Record;
    std::vector<CellLook> below;
    for (const SampledRow& row : rows.subspan(1)) {
      if (column >= row.extent || row.cells[column].empty()) continue;
      if (row.cells[column] == cells[column]) return RowLook::Record;
      below.push_back(look_of(row.cells[column]));
    }
    if (below.empty()) continue;
    const CellLook own = look_of(cells[column]), plainest = std::ranges::min(below);
    if (own == CellLook::Code && plainest == CellLook::Code) return RowLook::Record;
    stands_out |= below.size() > 1 && own < plainest;
  }
  return stands_out ? RowLook::Names : RowLook::Either;
}

/// The rows from the one that would be the header if the first were a title.
SampledRows below_titles(SampledRows rows, size_t usual_width) {
  const size_t spaced = std::ranges::count(rows, true, &SampledRow::is_spaced);
  const auto is_title = [&](const SampledRow& row) {
    return (row.is_spaced && spaced * 2 <= rows.size()) || (row.width == 1 && usual_width > 1);
  };
  return {std::find_if_not(rows.begin() + 1, rows.end(), is_title), rows.end()};
}

bool is_set_apart(const Shape& upper, const Shape& lower) {
  return upper.text.end() != lower.text.begin();
}

[[noreturn]] void refuse_two_headers(const Reader& reader, const Sample& sample, const Shape& first,
                                     const Shape& second) {
  const auto line = [&](const Shape& row) {
    return 1 + std::count(reader.bytes().begin(), row.text.begin(), sample.newline);
  };
  throw Error(Fault::BadInput,
              "{}, line {}: this may be the header, or a title above the header on line {}. Remove "
              "a title; write a header like the rows, with their spacing and number of cells and "
              "no empty row below it",
              reader.name(), line(first), line(second));
}

// Delimiters in a title make it as wide as a header. No one sign tells them apart, since people
// also type `name, city` as a header, or put a row of units below it.
HeaderPlace pass_wide_titles(const Reader& reader, const Sample& sample, SampledRows rows) {
  const SampledRow& first = rows.front();
  const SampledRows rest = below_titles(rows, sample.usual_width);
  if (rest.size() < 2 || rest[0].width != sample.usual_width) return {first.text.data()};
  const RowLook look = look_of_first(rest);
  if (look == RowLook::Record) return {first.text.data()};

  const bool is_sentence = first.is_spaced && !rest[0].is_spaced;
  const bool stands_apart = is_set_apart(first, rows[1]) && !is_set_apart(rest[0], rest[1]);
  const bool are_names = look == RowLook::Names;
  if (are_names && first.width < rest[0].width) return {rest[0].text.data()};
  if (!is_sentence && !stands_apart) return {first.text.data(), are_names};

  const bool has_number = std::ranges::any_of(first.cells, [](const std::string& cell) {
    return !cell.empty() && look_of(cell) == CellLook::Number;
  });
  const bool is_title_like =
      (is_sentence && stands_apart) || has_number || first.width != rest[0].width;
  if (is_title_like && are_names) return {rest[0].text.data()};
  if (is_title_like || are_names) refuse_two_headers(reader, sample, first, rest[0]);
  return {first.text.data(), true};
}

}  // namespace

// A row that fills at most half of the table's width is a title. A header that is only a little
// narrower than its rows is a fault to report.
HeaderPlace find_header(const Reader& reader, const Sample& sample) {
  size_t extent = 0;
  for (const Shape& row : sample.rows) {
    if (row.width == sample.usual_width) extent = std::max(extent, row.extent);
  }
  const auto wide =
      std::ranges::find_if(sample.rows, [&](const Shape& row) { return row.extent * 2 > extent; });
  if (sample.usual_rows < 2 || wide + 1 == sample.rows.end()) {
    return {sample.rows.front().text.data()};
  }
  return pass_wide_titles(reader, sample, split_sample(sample, {wide, sample.rows.end()}));
}

}  // namespace reconciler::table
