// Tells the header of delimited text from the titles above it, and from a record.

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>

#include "column_words.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/text/fold.hpp"
#include "sample.hpp"

namespace reconciler::table {
namespace {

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
    return 1 + std::count(reader.bytes().begin(), row.text.begin(), sample.dialect.newline);
  };
  throw Error(Fault::BadInput,
              "{}, line {}: this may be the header, or a title above the header on line {}. Set "
              "header to the right line, or remove the title",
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
  if (!is_sentence && !stands_apart) {
    return {first.text.data(), are_names ? HeaderDoubt::MayBeTitle : HeaderDoubt::None};
  }

  const bool has_number = std::ranges::any_of(first.cells, [](const std::string& cell) {
    return !cell.empty() && look_of(cell) == CellLook::Number;
  });
  const bool is_title_like =
      (is_sentence && stands_apart) || has_number || first.width != rest[0].width;
  if (is_title_like && are_names) return {rest[0].text.data()};
  if (is_title_like || are_names) refuse_two_headers(reader, sample, first, rest[0]);
  return {first.text.data(), HeaderDoubt::MayBeTitle};
}

/// What the cells of a column of dates, codes or addresses share: `9-9-9`, `P9` or `@`. Empty for
/// a word.
std::string pattern_of(std::string_view cell) {
  if (cell.empty() || look_of(cell) == CellLook::Word) return {};
  if (cell.find('@') != cell.npos && !cell.starts_with('@')) return "@";
  std::string pattern;
  for (const unsigned char c : cell) {
    if (std::isdigit(c) == 0 || !pattern.ends_with('9')) pattern += std::isdigit(c) != 0 ? '9' : c;
  }
  return pattern;
}

/// Whether the cell is a whole number that is one apart from the one beside it.
bool is_in_series(const std::vector<std::string>& cells, size_t column) {
  const auto follows = [&](size_t right) {
    if (right == 0 || right >= cells.size()) return false;
    const long number = std::atol(cells[right].substr(0, 9).c_str());
    return cells[right] == std::to_string(number) && cells[right - 1] == std::to_string(number - 1);
  };
  return follows(column) || follows(column + 1);
}

/// What the top cell of a column says of its row.
enum class TopCell { Nothing, Name, PerhapsValue, Number, Value };

TopCell judge_top_cell(SampledRows rows, size_t column) {
  const std::string& top = rows.front().cells[column];
  if (top.empty()) return TopCell::Nothing;
  const std::string pattern = pattern_of(top);
  size_t filled = 0, words = 0, alike = 0, same = 0;
  for (const SampledRow& row : rows.subspan(1)) {
    if (column >= row.extent || row.cells[column].empty()) continue;
    ++filled;
    words += look_of(row.cells[column]) == CellLook::Word ? 1 : 0;
    alike += pattern_of(row.cells[column]) == pattern ? 1 : 0;
    same += row.cells[column] == top ? 1 : 0;
  }
  if (pattern.empty()) {
    if (words * 2 < filled) return TopCell::Name;
    return same > 0 ? TopCell::PerhapsValue : TopCell::Nothing;
  }
  if (alike == 0) return TopCell::Nothing;
  // Columns are also named after years, or numbered.
  const bool is_year = top.size() == 4 && (top.starts_with("19") || top.starts_with("20"));
  const bool may_be_name =
      is_year || is_in_series(rows.front().cells, column) || alike * 4 < filled;
  if (may_be_name) return TopCell::PerhapsValue;
  return pattern == "9" || pattern == "9.9" ? TopCell::Number : TopCell::Value;
}

/// How words are written. `Other` is a script without case, or what only a program would write.
enum class Writing { Other, Lower, Capitalised, Upper };

Writing writing_of(std::string_view cell) {
  const std::u32string letters = text::code_points(text::fold(cell, {.accents = true}));
  const std::u32string lower = text::code_points(text::fold(cell, {true, true}));
  if (std::min(letters.size(), lower.size()) < 2 || cell.find('_') != cell.npos)
    return Writing::Other;
  if (letters[0] != lower[0]) return letters[1] != lower[1] ? Writing::Upper : Writing::Capitalised;
  const bool is_word = letters.size() > 2 && letters == lower && letters[0] <= U'z';
  return is_word ? Writing::Lower : Writing::Other;
}

/// Whether the top cell is written like a good part of those below it, and names nothing.
bool blends_in(SampledRows rows, size_t column) {
  const auto style_of = [](std::string_view cell) {
    return std::pair(writing_of(cell), cell.find(' ') != cell.npos);
  };
  const std::string& top = rows.front().cells[column];
  const auto style = style_of(top);
  if (style.first == Writing::Other || has_column_word(top)) return false;
  const size_t alike = std::ranges::count_if(rows.subspan(1), [&](const SampledRow& row) {
    return column < row.extent && style_of(row.cells[column]) == style;
  });
  return alike >= 2 && alike * 8 >= rows.size();
}

/// For a narrow table of nothing but words. Headers are often in lower case, and names seldom.
HeaderDoubt doubt_of_words(SampledRows rows, const std::vector<std::string>& named) {
  constexpr size_t kWidestList = 4;
  const std::vector<std::string>& cells = rows.front().cells;
  const auto is_there = [&](const std::string& name) {
    return find_column_loosely(cells, name).has_value();
  };
  if (cells.empty() || cells.size() > kWidestList || std::ranges::any_of(named, is_there))
    return HeaderDoubt::None;
  for (size_t column = 0; column < cells.size(); ++column) {
    if (!blends_in(rows, column)) return HeaderDoubt::None;
  }
  return writing_of(cells[0]) == Writing::Lower ? HeaderDoubt::MayBeRecord : HeaderDoubt::Absent;
}

}  // namespace

HeaderDoubt doubt_of_header(SampledRows rows, const std::vector<std::string>& named) {
  std::map<TopCell, size_t> count;
  for (size_t column = 0; column < rows.front().extent; ++column) {
    ++count[judge_top_cell(rows, column)];
  }
  const size_t names = count[TopCell::Name], numbers = count[TopCell::Number];
  const size_t values = count[TopCell::Value];
  // Beside a name, numbers can be names too, as in `depth,10,20`.
  if (values > names || (names == 0 && numbers > 0)) return HeaderDoubt::Absent;
  if (names > 0) return values + numbers > names ? HeaderDoubt::MayBeRecord : HeaderDoubt::None;
  return std::max(doubt_of_words(rows, named),
                  count[TopCell::PerhapsValue] > 0 ? HeaderDoubt::MayBeRecord : HeaderDoubt::None);
}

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
