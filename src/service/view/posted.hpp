#pragma once

#include "reconciler/match/records.hpp"
#include "reconciler/service/view/writing.hpp"

namespace reconciler::service::view {

/// The records of an upload, all of them checked. The upload must outlive it.
class Posted {
 public:
  /// Throws `BadInput` or `TooLarge`, naming the first bad record by its position.
  explicit Posted(const Upload& upload);

  const table::Reader& reader() const { return table_.reader(); }
  size_t size() const { return table_.size(); }
  std::string_view id(size_t row) const { return table::trimmed(table_.cell(row, id_column_)); }
  /// In the order of their rows.
  void each(const state::SourceTable::Visit& visit) const;
  /// Without the id's.
  std::vector<std::string> fields() const;

 private:
  state::Source source(size_t row) const;
  size_t find_id_column() const;
  void check_records() const;
  [[noreturn]] void refuse(size_t row, std::string_view problem) const;

  const Upload& upload_;
  table::Table table_;
  match::Records records_;
  size_t id_column_ = 0;
  int64_t shape_ = 0;
};

/// One record that need not have an id, as a source that is not stored.
state::Source unstored_source(std::string_view bytes);

}  // namespace reconciler::service::view
