#pragma once

#include <optional>

#include "reconciler/sqlite/database.hpp"

namespace reconciler::state {

/// The lists of named merges that jobs have yet to finish.
class Lists {
 public:
  explicit Lists(sqlite::Database& database) : database_(database) {}

  /// Returns its id. That of a job that never finished goes when 200 more have come.
  int64_t add(std::string_view rows);
  std::optional<std::string> find(int64_t id);
  void remove(int64_t id);

 private:
  sqlite::Database& database_;
};

}  // namespace reconciler::state
