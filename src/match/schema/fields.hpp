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

inline bool is_name(Role role) {
  return role == Role::GivenName || role == Role::MiddleName || role == Role::FamilyName;
}

inline bool is_date(Role role) { return role == Role::BirthDate || role == Role::Date; }

}  // namespace reconciler::match
