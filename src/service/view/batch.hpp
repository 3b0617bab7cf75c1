#pragma once

#include "reconciler/match/records.hpp"
#include "reconciler/service/view/single_view.hpp"

namespace reconciler::service::view {

using Rows = std::vector<uint32_t>;

/// Stored sources as the matcher's records, each column under the name of its field.
class Batch {
 public:
  using Feed = std::function<void(const state::SourceTable::Visit&)>;

  /// What is known of a row besides its document.
  struct Member {
    Serial serial;
    int64_t master;
  };

  /// Rows are in the order of their systems, and otherwise in none.
  explicit Batch(const Feed& feed);
  explicit Batch(std::vector<state::Source> sources);
  /// All of the file's, in no order, and without their documents and ids, to spare memory.
  Batch(state::ViewFile& file, const std::function<void()>& pause);

  const match::Records& records() const { return records_; }
  const std::vector<Member>& members() const { return members_; }
  const Member& operator[](uint32_t row) const { return members_[row]; }
  const std::string& id(uint32_t row) const { return ids_[row]; }
  uint32_t size() const { return members_.size(); }

  /// The names under which the sources have their ids.
  const std::set<std::string>& id_fields() const { return id_fields_; }
  /// One that keeps its own name, since its records have its field as well.
  const std::optional<std::string>& unmapped_column() const { return unmapped_column_; }
  const std::string& system(uint32_t row) const { return records_.sources()[records_.source(row)]; }
  /// Searches all rows.
  uint32_t row_of(Serial serial) const;
  std::map<int64_t, Rows> rows_by_master() const;

 private:
  struct Part {
    std::string lines;
    std::string renaming;
    std::vector<Member> members;
    std::vector<std::string> ids;
    std::unique_ptr<table::Table> table;
  };

  std::vector<std::string> fields_of(const Part& part);

  /// By system and shape: in one table, fields that differ only in case would be two columns.
  std::map<std::pair<std::string, int64_t>, Part> parts_;
  std::set<std::string> id_fields_;
  std::optional<std::string> unmapped_column_;
  std::vector<Member> members_;
  std::vector<std::string> ids_;
  match::Records records_;
};

/// Of documents: just under what the table reader starts threads for.
inline constexpr size_t kPortionBytes = 900'000;

/// Calls `work` with all of the file's sources, a portion at a time.
void in_portions(state::ViewFile& file,
                 const std::function<void(std::vector<state::Source>)>& work);

/// The spelling that all variants of a field's name share.
std::string field_key(std::string_view name);

}  // namespace reconciler::service::view
