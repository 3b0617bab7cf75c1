#pragma once

#include <string>
#include <vector>

#include "reconciler/match/settings.hpp"
#include "reconciler/table/reader.hpp"

namespace reconciler::service {

struct TableColumn {
  std::string name;
  match::Role role = match::Role::Text;
  std::vector<std::string> examples;  ///< The first few distinct cells that are short enough.
};

/// What the matcher takes each column for, judging by the table's first rows.
std::vector<TableColumn> describe_columns(const table::Reader& reader,
                                          const match::Settings& matching);

}  // namespace reconciler::service
