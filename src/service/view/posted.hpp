#pragma once

#include "reconciler/match/records.hpp"
#include "reconciler/service/view/imports.hpp"

namespace reconciler::service::view {

/// So many records show what a column holds.
inline constexpr size_t kSampleRows = 2000;

/// The records of an upload, all of them checked. The upload must outlive it.
class Posted {
 public:
  /// Throws `BadInput` or `TooLarge`, naming the first bad record by its position.
  explicit Posted(const Upload& upload);
  /// For a stored source's next state, with its `Source::id_field`.
  Posted(const Upload& upload, const std::string& id_field);

  const Upload& upload() const { return upload_; }
  const match::Records& records() const { return records_; }
  match::Records sample() const;
  size_t size() const { return table_.size(); }
  size_t line(size_t row) const { return table_.line(row); }
  bool is_one_object() const;
  /// Without the id's, unless that is a value too, such as an email address.
  std::vector<std::string> fields() const;
  std::vector<std::string> warnings() const;

  /// Its id is empty if the records have none.
  state::Source source(size_t row) const;
  /// In the order of their rows.
  void each(const std::function<void(state::Source&&, size_t row)>& visit) const;

 private:
  std::string_view id(size_t row) const;
  std::optional<size_t> find_id_column() const;
  bool is_id_a_value() const;
  int64_t shape() const;
  void check_records() const;
  [[noreturn]] void refuse(size_t row, std::string_view problem) const;

  const Upload& upload_;
  table::Table table_;
  match::Records records_;
  std::optional<size_t> id_column_;
  std::string id_field_;
  int64_t shape_ = 0;
};

/// A body within the limits of one record.
std::shared_ptr<const table::Source> one_record(std::string_view bytes);

/// One record that need not have an id, as a source that is not stored.
state::Source unstored_source(std::string_view bytes);

}  // namespace reconciler::service::view
