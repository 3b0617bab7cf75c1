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

/// Writes a sheet as CSV, with a line for each row and as many cells in all. Text is always quoted
/// and nothing else is, so a cell keeps its type. Returns each column's style.
std::vector<NumberStyle> write_sheet_as_csv(const InputFile& xml, const SheetContext& context,
                                            const Sink& sink);

}  // namespace reconciler::table
