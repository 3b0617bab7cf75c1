#pragma once

#include "edit.hpp"
#include "posted.hpp"

// Which field of a master each system's column goes to.
namespace reconciler::service::view {

struct Mapped {
  state::Columns columns;  ///< The posted ones.
  bool has_new_fields = false;
  bool moves_stored_values = false;  ///< Then `follow_mapping` is due.
};

/// Gives each posted column a field: the one that is asked for, remembered or inferred, or its own.
Mapped map_columns(Edit& edit, const Posted& posted);

/// Indexes and groups the sources anew, after a column has gone to another field.
void follow_mapping(Edit& edit);

}  // namespace reconciler::service::view
