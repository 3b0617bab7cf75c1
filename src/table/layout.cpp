#include "reconciler/table/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace reconciler::table {

std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

size_t Layout::header_line() const { return 1 + std::ranges::count(title, newline); }

std::optional<std::string> Layout::doubt() const {
  if (header_doubt == HeaderDoubt::None) return std::nullopt;
  if (header_doubt == HeaderDoubt::Absent) {
    return fmt::format(
        "Line {0} looks like a record, so the columns are named '{1}' and so on; if it is the "
        "header, set header to {0}",
        header_line(), columns.front());
  }
  return fmt::format("Line {} was taken for the header; if it is a {}", header_line(),
                     header_doubt == HeaderDoubt::MayBeTitle
                         ? "title, remove it or set header to the right line"
                         : "record, set header to none");
}

std::vector<std::string> Layout::warnings() const {
  if (format != Format::Delimited) return {};
  std::vector<std::string> all;
  if (const auto warning = doubt()) {
    all.push_back(*warning);
  } else if (title.find_first_not_of("\xEF\xBB\xBF \t\r\n,;|\"") != std::string::npos) {
    all.push_back(fmt::format(
        "The header was taken from line {}; the text above it is left as it is", header_line()));
  }
  const std::vector<std::string> distinct = distinct_columns(columns);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (distinct[i] == columns[i] || trimmed(columns[i]).empty()) continue;
    all.push_back(fmt::format("Column {} has the name of an earlier one, so it goes by '{}'", i + 1,
                              distinct[i]));
    break;
  }
  if (!footer.empty()) {
    all.push_back(fmt::format(
        "The text from line {} on was taken for a closing remark; if it holds records, set footer "
        "to 0",
        1 + std::count(title.begin(), footer.begin(), newline)));
  }
  return all;
}

std::string Layout::extension() const {
  if (format == Format::Delimited) return delimiter == '\t' ? "tsv" : "csv";
  return format == Format::JsonArray ? "json" : "jsonl";
}

}  // namespace reconciler::table
