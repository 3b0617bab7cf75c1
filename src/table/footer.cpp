// Tells the closing lines of delimited text, such as a total, from its last records.

#include <algorithm>
#include <array>

#include "reconciler/text/fold.hpp"
#include "sample.hpp"

namespace reconciler::table {
namespace {

constexpr size_t kMostClosingLines = 8;
constexpr size_t kLongestClosingLine = size_t{1} << 16;

// Without their digits, and as `fold_letters` spells them.
constexpr auto kTotalWords = std::to_array<std::string_view>(
    {"total", "totals", "grandtotal", "subtotal", "totalrows", "totalrecords", "totaal",
     "eindtotaal", "totaux", "totalgeneral", "totale", "gesamt", "gesamtergebnis", "summe"});
constexpr auto kCountWords =
    std::to_array<std::string_view>({"row", "rows", "rowsaffected", "rowsselected", "records",
                                     "results", "rijen", "lignes", "zeilen"});
constexpr auto kRemarkStarts = std::to_array<std::string_view>(
    {"# ", "--", "***", "end of ", "exported ", "generated ", "printed ", "source:", "note:"});

bool has_digit(std::string_view cell) { return cell.find_first_of("0123456789") != cell.npos; }

/// A word such as "Total" and else only figures, or such a word alone.
bool is_total(std::span<const std::string> filled) {
  const auto is_figure = [](const std::string& cell) {
    return has_digit(cell) && text::fold_letters(cell).empty();
  };
  return std::ranges::count(kTotalWords, text::fold_letters(filled[0])) > 0 &&
         std::ranges::all_of(filled.subspan(1), is_figure);
}

/// Of a line that fills at most half of the columns.
bool is_remark(const SampledRow& row, SampledRows records) {
  const std::string cell = text::fold(row.cells[0], {.letter_case = true});
  const auto opens = [&](std::string_view start) { return cell.starts_with(start); };
  if (std::ranges::any_of(kRemarkStarts, opens)) return true;
  if (row.extent > 1) return false;
  if (has_digit(cell) && std::ranges::count(kCountWords, text::fold_letters(cell)) > 0) return true;
  // A sentence, below cells that are nothing like one.
  const auto spaces = [](const SampledRow& of) { return std::ranges::count(of.cells[0], ' '); };
  const auto is_much_shorter = [&](const SampledRow& record) {
    return record.extent == 1 || spaces(record) + 3 <= spaces(row);
  };
  return spaces(row) >= 3 && std::ranges::all_of(records, is_much_shorter);
}

bool is_closing(const SampledRow& row, const Layout& layout, SampledRows records) {
  if (row.cells[0] == kFence || row.cells[0] == "\x1A") return row.extent == 1;
  if (layout.columns.size() == 1) return false;
  std::vector<std::string> filled = row.cells;
  std::erase(filled, "");
  if (is_total(filled)) return true;
  return row.extent * 2 <= layout.columns.size() && is_remark(row, records);
}

}  // namespace

std::string_view find_footer(const Layout& layout, SampledRows records,
                             std::optional<size_t> count) {
  std::string_view rest = layout.body;
  const char* footer = rest.end();
  for (size_t found = 0; found < count.value_or(kMostClosingLines);) {
    rest = rest.substr(0, rest.find_last_not_of("\r\n") + 1);
    const size_t line_end = rest.rfind(layout.newline);
    if (line_end == rest.npos) break;
    const std::string_view line = rest.substr(line_end + 1);
    rest = rest.substr(0, line_end);
    // With an odd number of quotes, the line may be the end of a cell that began above it.
    if (line.size() > kLongestClosingLine || std::ranges::count(line, '"') % 2 != 0) break;
    if (trimmed(line).find_first_not_of(layout.delimiter) == line.npos) continue;
    const Sample sample = take_sample(line, layout);
    if (sample.unclosed_quote) break;
    if (sample.rows.empty()) continue;
    if (!count && !is_closing(split_sample(sample, sample.rows)[0], layout, records)) break;
    footer = line.begin();
    ++found;
  }
  return {footer, layout.body.end()};
}

}  // namespace reconciler::table
