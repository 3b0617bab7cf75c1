#include "reconciler/table/form.hpp"

#include <unistd.h>

#include "../delimited.hpp"
#include "encoding.hpp"
#include "packing.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/table/writing.hpp"
#include "reconciler/text/fold.hpp"
#include "sheet_writer.hpp"

namespace reconciler::table {
namespace {

struct ResultRow {
  size_t number;           ///< From 0, counting empty rows too.
  std::string_view start;  ///< The text from this row on.
  std::span<const std::string_view> cells;
  std::span<const std::string_view> written;  ///< The same, with their quotes.
};

/// Visits every row of delimited text: titles, the header and closing lines too.
template <class Visit>
void each_result_row(std::string_view text, Dialect dialect, const Visit& visit) {
  Splitter splitter(text, dialect), raw_splitter = splitter;
  std::vector<std::string_view> cells(kMaxColumns + 1), written(cells.size());
  for (size_t number = 0; !text.empty(); ++number) {
    const Splitter::Row row = splitter.split(text.begin(), cells);
    if (row.unclosed_quote)
      throw Error(Fault::BadInput, "Row {}: a quote is not closed", number + 1);
    raw_splitter.split_raw(text.begin(), written);
    const size_t width = std::min(row.width, cells.size());
    visit(ResultRow{number, text, {cells.data(), width}, {written.data(), width}});
    text = {row.next, text.end()};
  }
}

/// Without the apostrophe of `append_cell`, which a workbook's text does not need.
std::string_view unguarded(std::string_view cell) {
  if (!cell.starts_with('\'')) return cell;
  std::string guarded, given;
  append_cell(guarded, cell.substr(1));
  append_cell(given, cell);
  return guarded == given ? cell.substr(1) : cell;
}

/// The columns that a result has from the table, each with its format if that was a workbook.
using KeptColumns = std::vector<std::optional<NumberFormat>>;

// Columns are added at the end, and only those that they replace are dropped.
KeptColumns kept_columns(const Layout& layout, const Origin& origin,
                         std::span<const std::string_view> header) {
  KeptColumns kept;
  for (size_t column = 0; column < layout.columns.size(); ++column) {
    if (kept.size() < header.size() && header[kept.size()] != layout.columns[column]) continue;
    kept.emplace_back();
    if (!origin.is_workbook) continue;
    kept.back().emplace(column < origin.styles.size() ? origin.styles[column] : NumberStyle());
  }
  return kept;
}

void write_workbook(const Layout& layout, const Origin& origin, const Producer& produce,
                    const Sink& sink) {
  const InputFile text("The result", produce);
  SheetWriter sheet(origin.sheet);
  KeptColumns kept = kept_columns(layout, origin, {});
  const auto write_row = [&](const ResultRow& row) {
    const bool is_header =
        !layout.header.empty() && row.start.size() + layout.title.size() == text.bytes().size();
    if (is_header) kept = kept_columns(layout, origin, row.cells);
    for (size_t column = 0; column < row.cells.size(); ++column) {
      const bool is_kept = column < kept.size();
      const std::string_view cell = is_kept ? row.cells[column] : unguarded(row.cells[column]);
      if (cell.empty()) continue;
      if (row.written[column].starts_with('"')) {
        sheet.write_text(row.number, column, cell);
      } else {
        sheet.write_value(row.number, column, cell,
                          is_kept && kept[column] ? &*kept[column] : nullptr);
      }
    }
  };
  each_result_row(without_byte_order_mark(text.bytes()), layout, write_row);
  sheet.finish(sink);
}

/// A workbook's text never ran as a formula, and must not start to.
void write_sheet_text(const Producer& produce, const Sink& sink) {
  const InputFile text("The result", produce);
  std::string line;
  each_result_row(text.bytes(), {}, [&](const ResultRow& row) {
    for (const std::string_view cell : row.cells) {
      append_cell(line, cell);
      line += ',';
    }
    line.back() = '\n';
    if (line.size() >= size_t{1} << 18) sink(std::exchange(line, {}));
  });
  sink(line);
}

bool is_workbook(const Reader& reader, Form form) {
  return form == Form::Workbook || (form == Form::AsItCame && reader.origin().is_workbook);
}

}  // namespace

Form form_of(const std::filesystem::path& output) {
  if (output == "-") return ::isatty(STDOUT_FILENO) != 0 ? Form::Text : Form::AsItCame;
  const std::string ending = text::fold(output.extension().string(), {.letter_case = true});
  if (ending == ".zip" || ending == ".xlsm") {
    throw Error(Fault::WrongCall, "No {} file is written; end the name in .xlsx, .csv or .gz",
                ending);
  }
  return ending == ".xlsx" ? Form::Workbook : ending == ".gz" ? Form::Gzip : Form::Text;
}

void refuse_replacing_part(const Origin& origin, const std::filesystem::path& input,
                           const std::filesystem::path& output) {
  std::error_code missing;
  if (!origin.is_part || !std::filesystem::equivalent(input, output, missing)) return;
  throw Error(Fault::WrongCall,
              "The result holds only the table's cells, so it may not replace {}; give -o another "
              "file",
              input.string());
}

std::string extension_of(const Reader& reader, Form form) {
  if (is_workbook(reader, form)) return "xlsx";
  return reader.layout().extension() + (form == Form::Gzip ? ".gz" : "");
}

void write_back(const Reader& reader, Form form, const Producer& rows, const Sink& sink) {
  const Origin& origin = reader.origin();
  if (form == Form::Gzip) {
    gzip([&](const Sink& text) { write_back(reader, Form::Text, rows, text); }, sink);
  } else if (is_workbook(reader, form)) {
    if (reader.layout().format != Format::Delimited) {
      throw Error(Fault::WrongCall, "{} is JSON, which comes back as JSON and not as a workbook",
                  reader.name());
    }
    reader.require_utf8();
    write_workbook(reader.layout(), origin, rows, sink);
  } else if (origin.is_workbook) {
    write_sheet_text(rows, sink);
  } else if (origin.encoding != kUtf8) {
    transcode(rows, std::string(kUtf8), origin.encoding, "The result", sink);
  } else {
    rows(sink);
  }
}

void write_made(Form form, const Producer& text, const Sink& sink) {
  if (form == Form::Workbook) return write_workbook({}, {}, text, sink);
  form == Form::Gzip ? gzip(text, sink) : text(sink);
}

}  // namespace reconciler::table
