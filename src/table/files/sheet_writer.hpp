#pragma once

#include <xlsxwriter.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "number_format.hpp"

namespace reconciler::table {

/// Makes a workbook of one sheet, row after row, in a private temporary folder.
class SheetWriter {
 public:
  explicit SheetWriter(const std::string& sheet_name);
  SheetWriter(const SheetWriter&) = delete;
  SheetWriter& operator=(const SheetWriter&) = delete;
  ~SheetWriter();

  /// Never a formula. Like `write_value`, it throws `TooLarge` for more than a sheet can hold.
  void write_text(size_t row, size_t column, std::string_view text);
  /// As a number, date or time if it reads back just the same, and else as text. `own` is the
  /// column's format if the cell came from a workbook, and else null.
  void write_value(size_t row, size_t column, std::string_view text, const NumberFormat* own);
  void finish(const Sink& sink);

 private:
  bool write_number(size_t row, size_t column, std::string_view text, const NumberFormat& format);
  void make_room(size_t row, size_t column, std::string_view text);

  std::string folder_;
  lxw_workbook* workbook_ = nullptr;
  lxw_worksheet* sheet_ = nullptr;
  std::map<NumberStyle, lxw_format*> formats_;
  std::vector<size_t> widths_;
};

}  // namespace reconciler::table
