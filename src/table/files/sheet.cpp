#include "sheet.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "reconciler/base/error.hpp"
#include "reconciler/base/in_order.hpp"
#include "reconciler/table/layout.hpp"
#include "xml.hpp"

namespace reconciler::table {
namespace {

template <class Number, class... Base>
bool parse_whole(std::string_view text, Number& number, Base... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end();
}

/// Doubles quotes, and undoes the `_x000D_` by which a workbook writes what XML cannot hold.
void append_sheet_text(std::string& out, std::string_view text) {
  const auto is_special = [](char c) { return c == '"' || c == '_'; };
  while (true) {
    const size_t plain = std::ranges::find_if(text, is_special) - text.begin();
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    unsigned code = 0;
    const bool is_escape = text.starts_with("_x") && text.size() >= 7 && text[6] == '_' &&
                           parse_whole(text.substr(2, 4), code, 16) && code < 0x80;
    const char c = is_escape ? static_cast<char>(code) : text[0];
    out.append(c == '"' ? 2 : 1, c);
    text.remove_prefix(is_escape ? 7 : 1);
  }
}

/// Quotes the text of `node`: its own, or that of its runs without their phonetic guides.
void append_text_cell(std::string& out, pugi::xml_node node) {
  const size_t start = (out += '"').size();
  if (is_named(node, "v")) append_sheet_text(out, node.text().get());
  for (pugi::xml_node part : node) {
    if (is_named(part, "r")) part = child_named(part, "t");
    if (is_named(part, "t")) append_sheet_text(out, part.text().get());
  }
  out.size() == start ? out.pop_back() : out.push_back('"');
}

/// The style that all of a column's numbers have.
class ColumnStyles {
 public:
  void add(size_t column, const NumberStyle* style) {
    if (column >= styles_.size()) styles_.resize(column + 1);
    const NumberStyle*& shared = styles_[column];
    if (style == nullptr || shared == style) return;
    shared = shared == nullptr || *shared == *style ? style : &kMixed;
  }
  void add(const ColumnStyles& other) {
    for (size_t column = 0; column < other.styles_.size(); ++column)
      add(column, other.styles_[column]);
  }
  std::vector<NumberStyle> all() const {
    std::vector<NumberStyle> styles(styles_.size());
    std::ranges::transform(styles_, styles.begin(),
                           [](const NumberStyle* style) { return style ? *style : kMixed; });
    return styles;
  }

 private:
  static inline const NumberStyle kMixed;
  std::vector<const NumberStyle*> styles_;
};

/// Rows as CSV, still without line ends and empty cells at their ends.
struct SheetRun {
  std::string text;
  std::vector<SheetRow> rows;
  ColumnStyles styles;
};

class RunReader {
 public:
  RunReader(const SheetContext& context, SheetRun& run) : context_(context), run_(run) {}

  void read(std::string_view xml) {
    run_.text.clear();
    run_.rows.clear();
    pugi::xml_document document;
    parse_xml(xml, context_.name, document);
    for (const pugi::xml_node row : document) {
      if (is_named(row, "row")) read_row(row);
    }
  }

 private:
  struct Cell {
    std::string_view place, type, style;
  };

  void read_row(pugi::xml_node row) {
    std::string& text = run_.text;
    const size_t start = text.size();
    size_t width = 0, next_column = 0;
    for (const pugi::xml_node node : row) {
      if (!is_named(node, "c")) continue;
      const Cell cell = attributes_of(node);
      const size_t column = cell.place.empty() ? next_column : column_of(cell);
      if (column < next_column || column >= kMaxColumns) fail(cell, "is out of place");
      next_column = column + 1;
      const size_t before = text.size();
      const size_t value_start = text.append(next_column - std::max<size_t>(width, 1), ',').size();
      append_value(node, cell, column);
      if (text.size() == value_start) {
        text.resize(before);
      } else {
        width = next_column;
      }
      // A few bytes can refer to a long string, over and over.
      if (text.size() > kMaxRowBytes) {
        throw Error(Fault::TooLarge, "{} has rows of over {} MB", context_.name,
                    kMaxRowBytes >> 20);
      }
    }
    run_.rows.push_back({row.attribute("r").as_uint(), text.size() - start, width});
  }

  static Cell attributes_of(pugi::xml_node node) {
    Cell cell;
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view name = attribute.name();
      if (name == "r") cell.place = attribute.value();
      if (name == "t") cell.type = attribute.value();
      if (name == "s") cell.style = attribute.value();
    }
    return cell;
  }

  /// 27 for "AB3".
  static size_t column_of(const Cell& cell) {
    size_t column = 0;
    for (const char letter : cell.place.substr(0, 4)) {
      if (letter < 'A' || letter > 'Z') break;
      column = column * 26 + (letter - 'A' + 1);
    }
    return column - 1;
  }

  void append_value(pugi::xml_node node, const Cell& cell, size_t column) {
    std::string& out = run_.text;
    if (cell.type == "inlineStr") return append_text_cell(out, child_named(node, "is"));
    const pugi::xml_node stored = child_named(node, "v");
    const std::string_view value = stored.text().get();
    if (value.empty()) {
      if ((stored && cell.type == "str") || !child_named(node, "f")) return;
      fail(cell,
           "has a formula that was never calculated; open and save the file in a spreadsheet");
    }
    if (cell.type == "s") {
      size_t number = 0;
      if (!parse_whole(value, number) || number >= context_.strings.size()) {
        fail(cell, "refers to a text that is not there");
      }
      out += context_.strings[number];
    } else if (cell.type == "b") {
      out += value == "0" || value == "false" ? "FALSE" : "TRUE";
    } else if (cell.type.empty() || cell.type == "n") {
      append_number(cell, value, column);
    } else if (cell.type == "d" && value.find_first_not_of("0123456789-T:.") == value.npos) {
      const size_t length = value.ends_with("T00:00:00") ? value.find('T') : value.size();
      std::ranges::replace_copy(value.substr(0, length), std::back_inserter(out), 'T', ' ');
    } else {
      append_text_cell(out, stored);  // A formula's text, or an error such as #N/A.
    }
  }

  void append_number(const Cell& cell, std::string_view text, size_t column) {
    double value = 0;
    if (!parse_whole(trimmed(text), value) || !std::isfinite(value)) fail(cell, "has a bad number");
    size_t style = 0;
    if (!parse_whole(cell.style, style) || style >= context_.formats.size()) style = 0;
    context_.formats[style].spell(run_.text, value);
    run_.styles.add(column, &context_.formats[style].style());
  }

  [[noreturn]] void fail(const Cell& cell, std::string_view problem) const {
    throw Error(Fault::BadInput, "{}: the cell {} {}", context_.name, cell.place, problem);
  }

  const SheetContext& context_;
  SheetRun& run_;
};

}  // namespace

SharedStrings::SharedStrings(const InputFile& xml, std::string_view name) {
  constexpr size_t kMostBytes = size_t{512} << 20;
  size_t bytes = 0;
  pugi::xml_document document;
  for (const std::string_view run : cut_xml(xml.bytes(), "sst", "si", name)) {
    parse_xml(run, name, document);
    xml.release(run);
    std::string& text = runs_.emplace_back();
    std::vector<size_t> ends;
    for (const pugi::xml_node item : document) {
      if (!is_named(item, "si")) continue;
      append_text_cell(text, item);
      ends.push_back(text.size());
    }
    size_t start = 0;
    for (const size_t end : ends) {
      cells_.emplace_back(text.data() + start, end - start);
      start = end;
    }
    if ((bytes += text.size() + ends.size() * sizeof(std::string_view)) > kMostBytes) {
      throw Error(Fault::TooLarge, "The texts of {} take over {} MB; save the sheet as CSV", name,
                  kMostBytes >> 20);
    }
  }
}

Sheet::Sheet(const InputFile& xml, const SheetContext& context)
    : text_(context.name, [&](const Sink& spool) {
        read_rows(xml, context, limited(spool, context.most_bytes, context.name));
      }) {}

void Sheet::read_rows(const InputFile& xml, const SheetContext& context, const Sink& sink) {
  const auto runs = cut_xml(xml.bytes(), "sheetData", "row", context.name);
  xml.release(xml.bytes());
  ColumnStyles styles;
  size_t number = 0;
  const auto read = [&](size_t index, SheetRun& run) {
    RunReader(context, run).read(runs[index]);
    xml.release(runs[index]);
  };
  in_order<SheetRun>(runs.size(), read, [&](size_t, const SheetRun& run) {
    for (const SheetRow& row : run.rows) {
      const size_t previous = std::exchange(number, row.number != 0 ? row.number : number + 1);
      if (number <= previous || number > kMaxSheetRows) {
        throw Error(Fault::BadInput, "{}: row {} is out of place", context.name, number);
      }
      if (row.width > 0) rows_.push_back({number, row.bytes, row.width});
    }
    styles.add(run.styles);
    sink(run.text);
  });
  styles_ = styles.all();
}

size_t Sheet::width() const {
  return rows_.empty() ? 0 : std::ranges::max(rows_, {}, &SheetRow::width).width;
}

void Sheet::write_csv(const Sink& sink) const {
  constexpr size_t kPieceBytes = size_t{1} << 18;
  const size_t columns = width();
  std::string piece;
  size_t at = 0, lines = 0;
  for (const SheetRow& row : rows_) {
    piece.append(row.number - lines - 1, '\n');
    piece += text_.bytes().substr(at, row.bytes);
    piece.append(columns - row.width, ',') += '\n';
    lines = row.number;
    at += row.bytes;
    if (piece.size() < kPieceBytes) continue;
    sink(piece);
    text_.release(text_.bytes().substr(0, at));
    piece.clear();
  }
  sink(piece);
}

}  // namespace reconciler::table
