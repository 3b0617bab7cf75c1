#pragma once

#include <span>
#include <vector>

#include "reconciler/text/date.hpp"
#include "roles/parts/nicknames.hpp"
#include "schema/spellings.hpp"

namespace reconciler::match {

/// A role for each column, from its name and its values.
std::vector<ColumnRole> infer_roles(const Records& records, std::span<const Spellings> columns,
                                    std::span<const ColumnRole> overrides,
                                    const Nicknames& nicknames, const Workers& workers);

/// The order under which more of a column's dates are unambiguous.
text::DateOrder infer_date_order(const Spellings& column);

}  // namespace reconciler::match
