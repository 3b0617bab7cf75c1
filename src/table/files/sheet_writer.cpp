#include "sheet_writer.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "reconciler/base/error.hpp"
#include "reconciler/table/layout.hpp"
#include "sheet.hpp"

namespace reconciler::table {
namespace {

constexpr const char* kWorkbookFile = "/table.xlsx";

void check_writing(lxw_error error) {
  if (error == LXW_NO_ERROR) return;
  throw Error(Fault::System, "Cannot write a workbook: {}", lxw_strerror(error));
}

}  // namespace

SheetWriter::SheetWriter(const std::string& sheet_name)
    : folder_(std::filesystem::temp_directory_path() / "reconciler-XXXXXX") {
  if (::mkdtemp(folder_.data()) == nullptr) throw_system_error("create", folder_);
  lxw_workbook_options options{.constant_memory = LXW_TRUE, .tmpdir = folder_.data()};
  workbook_ = workbook_new_opt((folder_ + kWorkbookFile).c_str(), &options);
  if (workbook_ == nullptr) throw std::bad_alloc();
  const bool is_named = !sheet_name.empty() &&
                        workbook_validate_sheet_name(workbook_, sheet_name.c_str()) == LXW_NO_ERROR;
  sheet_ = workbook_add_worksheet(workbook_, is_named ? sheet_name.c_str() : nullptr);
  if (sheet_ == nullptr) throw std::bad_alloc();
}

SheetWriter::~SheetWriter() {
  if (workbook_ != nullptr) workbook_close(workbook_);  // Nothing else closes its files.
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void SheetWriter::write_text(size_t row, size_t column, std::string_view text) {
  make_room(row, column, text);
  std::string escaped;
  for (size_t i = 0; i < text.size(); ++i) {
    // Text that looks like a workbook's own escape, and what XML or a C string would change.
    const bool is_escape =
        text.substr(i).starts_with("_x") && i + 6 < text.size() && text[i + 6] == '_';
    if (is_escape || text[i] == '\r' || text[i] == '\0') {
      escaped += fmt::format("_x{:04X}_", static_cast<int>(text[i]));
    } else {
      escaped += text[i];
    }
  }
  const lxw_error error = worksheet_write_string(sheet_, row, column, escaped.c_str(), nullptr);
  if (error == LXW_ERROR_MAX_STRING_LENGTH_EXCEEDED) {
    throw Error(Fault::TooLarge, "Row {} has a longer cell than a workbook can hold; ask for CSV",
                row + 1);
  }
  check_writing(error);
}

void SheetWriter::write_value(size_t row, size_t column, std::string_view text,
                              const NumberFormat* own) {
  // A spreadsheet shows 11 digits unless told, and keeps 15.
  constexpr size_t kShownDigits = 11, kKeptDigits = 15;
  static const NumberFormat plain, whole({.builtin = 1}), date({.code = "yyyy-mm-dd"}),
      moment({.code = "yyyy-mm-dd hh:mm:ss"}), time({.code = "[hh]:mm:ss"});
  make_room(row, column, text);
  if (own != nullptr && (text == "TRUE" || text == "FALSE")) {
    return check_writing(worksheet_write_boolean(sheet_, row, column, text == "TRUE", nullptr));
  }
  const auto fits = [&](const NumberFormat& format) {
    return write_number(row, column, text, format);
  };
  if (own != nullptr && fits(*own)) return;
  const bool is_long = text.size() > kShownDigits && text.find('.') == text.npos;
  if ((own != nullptr || text.size() <= kKeptDigits) && fits(is_long ? whole : plain)) return;
  if (!fits(moment) && !fits(date) && !fits(time)) write_text(row, column, text);
}

bool SheetWriter::write_number(size_t row, size_t column, std::string_view text,
                               const NumberFormat& format) {
  constexpr unsigned kLastBuiltin = 163;
  const std::optional<double> value = format.value_of(text);
  if (!value) return false;
  const NumberStyle& style = format.style();
  lxw_format*& made = formats_[style];
  if (made == nullptr) {
    made = workbook_add_format(workbook_);
    if (!style.code.empty()) format_set_num_format(made, style.code.c_str());
    if (style.builtin <= kLastBuiltin) format_set_num_format_index(made, style.builtin);
  }
  check_writing(worksheet_write_number(sheet_, row, column, *value, made));
  return true;
}

void SheetWriter::make_room(size_t row, size_t column, std::string_view text) {
  if (row >= kMaxSheetRows || column >= kMaxColumns) {
    throw Error(Fault::TooLarge, "A workbook holds at most {} rows and {} columns; ask for CSV",
                kMaxSheetRows, kMaxColumns);
  }
  if (column >= widths_.size()) widths_.resize(column + 1);
  widths_[column] = std::max(widths_[column], text.size());
}

void SheetWriter::finish(const Sink& sink) {
  for (size_t column = 0; column < widths_.size(); ++column) {
    // A date or number that is too wide for its column shows as ###.
    const double width = std::clamp<size_t>(widths_[column] + 3, 9, 50);
    check_writing(worksheet_set_column(sheet_, column, column, width, nullptr));
  }
  check_writing(workbook_close(std::exchange(workbook_, nullptr)));
  sink(InputFile(folder_ + kWorkbookFile).bytes());
}

}  // namespace reconciler::table
