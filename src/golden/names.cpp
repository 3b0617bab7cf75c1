#include "reconciler/golden/names.hpp"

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

uint32_t Names::find(std::string_view name) const {
  std::vector<uint32_t> found;
  for (uint32_t row = 0; row < records_.size(); ++row) {
    if (id_of(row) == name || of(row) == name) found.push_back(row);
  }
  if (found.empty()) throw Error(Fault::WrongCall, "No record has the id \"{}\"", name);
  if (found.size() > 1) {
    throw Error(Fault::WrongCall,
                "Several records have the id \"{}\"; with several files, write SOURCE:ID", name);
  }
  return found[0];
}

}  // namespace reconciler::golden
