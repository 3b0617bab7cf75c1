#pragma once

#include <span>
#include <vector>

#include "model/parameters.hpp"
#include "schema/spellings.hpp"

namespace reconciler::match {

/// Decides what is compared: joins split dates, splits full names, and makes one field of columns
/// that different sources use for the same thing. `roles` has one entry for each column.
std::vector<Field> plan_fields(const Records& records, std::span<const Spellings> columns,
                               std::span<const ColumnRole> roles);

}  // namespace reconciler::match
