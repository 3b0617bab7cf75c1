#pragma once

#include <span>
#include <vector>

#include "reconciler/match/role.hpp"
#include "schema/spellings.hpp"

namespace reconciler::match {

/// A role for each column, from its header and its values, unless `overrides` names it.
std::vector<ColumnRole> infer_roles(const Records& records, std::span<const Spellings> spellings,
                                    std::span<const ColumnRole> overrides, const Workers& workers);

}  // namespace reconciler::match
