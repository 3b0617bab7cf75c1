#include "reconciler/golden/names.hpp"

#include <unordered_map>

#include "reconciler/base/error.hpp"

namespace reconciler::golden {

Names::Names(const match::Records& records, std::span<const std::string> id_columns)
    : records_(records), first_rows_(records.sources().size()) {
  for (const std::string& name : id_columns) {
    if (const auto column = records.find(name)) id_columns_.push_back(*column);
  }
  for (uint32_t row = records.size(); row-- > 0;) first_rows_[records.source(row)] = row;
}

std::string Names::id_of(uint32_t row) const {
  for (const size_t column : id_columns_) {
    if (const auto id = table::trimmed(records_.cell(row, column)); !id.empty())
      return std::string(id);
  }
  return std::to_string(row - first_rows_[records_.source(row)] + 1);
}

std::string Names::of(uint32_t row) const {
  return records_.sources().size() == 1
             ? id_of(row)
             : records_.sources()[records_.source(row)] + ":" + id_of(row);
}

std::vector<std::vector<uint32_t>> Names::rows_named(
    std::span<const std::string_view> names) const {
  std::unordered_map<std::string_view, std::vector<uint32_t>> found;
  for (const std::string_view name : names) found[name];
  for (uint32_t row = 0; row < records_.size(); ++row) {
    const auto note = [&](const std::string& name) {
      if (const auto entry = found.find(name); entry != found.end()) entry->second.push_back(row);
    };
    note(id_of(row));
    if (records_.sources().size() > 1) note(of(row));
  }
  std::vector<std::vector<uint32_t>> rows;
  rows.reserve(names.size());
  for (const std::string_view name : names) rows.push_back(found[name]);
  return rows;
}

uint32_t Names::find(std::string_view name) const {
  const std::vector<uint32_t> rows = rows_named({&name, 1})[0];
  if (rows.size() != 1) throw Error(Fault::WrongCall, "{}", naming_problem(name, rows));
  return rows[0];
}

std::string naming_problem(std::string_view name, std::span<const uint32_t> rows) {
  if (rows.empty()) return fmt::format("No record has the id \"{}\"", name);
  return fmt::format("Several records have the id \"{}\"; with several files, write SOURCE:ID",
                     name);
}

}  // namespace reconciler::golden
