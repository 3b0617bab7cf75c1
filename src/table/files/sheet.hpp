#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "number_format.hpp"

namespace reconciler::table {

constexpr size_t kMaxSheetRows = size_t{1} << 20;

/// The texts that a workbook's cells refer to by number, each as a quoted cell.
class SharedStrings {
 public:
  SharedStrings() = default;
  /// `name` is for messages.
  SharedStrings(const InputFile& xml, std::string_view name);

  size_t size() const { return cells_.size(); }
  std::string_view operator[](size_t number) const { return cells_[number]; }

 private:
  std::deque<std::string> runs_;
  std::vector<std::string_view> cells_;
};

/// What the cells of all sheets draw on.
struct SheetContext {
  std::string name;  ///< For messages.
  SharedStrings strings;
  std::vector<NumberFormat> formats;  ///< By a cell's style. Never empty.
  size_t most_bytes = 0;
};

struct SheetRow {
  size_t number;  ///< From 1, or 0 if the sheet leaves it out.
  size_t bytes;
  size_t width;  ///< Up to the last cell that is filled.
};

/// A sheet's cells, in a temporary file.
class Sheet {
 public:
  Sheet(const InputFile& xml, const SheetContext& context);

  /// Up to the last column that is filled.
  size_t width() const;
  /// For each column, the one that all its numbers have.
  const std::vector<NumberStyle>& styles() const { return styles_; }
  /// With a line for each row, and as many cells in all, as a spreadsheet saves it. Text is always
  /// quoted and nothing else is, so a cell keeps its type.
  void write_csv(const Sink& sink) const;

 private:
  void read_rows(const InputFile& xml, const SheetContext& context, const Sink& sink);

  std::vector<SheetRow> rows_;  ///< Without the empty ones.
  std::vector<NumberStyle> styles_;
  InputFile text_;
};

}  // namespace reconciler::table
