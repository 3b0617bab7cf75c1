#include "reconciler/table/layout.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "reconciler/base/error.hpp"

namespace reconciler::table {

std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

size_t Layout::header_line() const { return 1 + std::ranges::count(title, newline); }

std::optional<std::string> Layout::doubt() const {
  if (!header_may_be_title) return std::nullopt;
  return fmt::format("Line {} was taken for the header; if it is a title, remove it",
                     header_line());
}

std::string Layout::extension() const {
  if (format == Format::Delimited) return delimiter == '\t' ? "tsv" : "csv";
  return format == Format::JsonArray ? "json" : "jsonl";
}

std::optional<size_t> Layout::find(std::string_view name) const {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  const auto alike = [&](std::string_view column) {
    return std::ranges::equal(trimmed(column), trimmed(name), {}, lower, lower);
  };
  auto found = std::find(columns.begin(), columns.end(), name);
  if (found == columns.end()) found = std::find_if(columns.begin(), columns.end(), alike);
  if (found == columns.end()) return std::nullopt;
  return found - columns.begin();
}

size_t Layout::require(std::string_view name) const {
  if (const auto column = find(name)) return *column;
  const auto shown = std::span(columns).first(std::min<size_t>(columns.size(), 30));
  throw Error(Fault::BadInput, "There is no column '{}'. The columns are: {}{}", name,
              fmt::join(shown, ", "), shown.size() < columns.size() ? ", ..." : "");
}

}  // namespace reconciler::table
