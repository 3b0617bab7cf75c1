#pragma once

#include <span>
#include <vector>

#include "reconciler/match/role.hpp"
#include "schema/spellings.hpp"

namespace reconciler::match {

/// Corrects the roles of the columns that hold names by what the other columns hold.
void settle_names(std::vector<ColumnRole>& roles, std::span<const Spellings> columns);

}  // namespace reconciler::match
