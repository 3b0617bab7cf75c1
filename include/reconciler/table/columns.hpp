#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/base/error.hpp"

/// The names of columns, and how one is found.
namespace reconciler::table {

using Columns = std::span<const std::string>;

/// Names with one key are one name: they differ only in case, accents and spacing.
std::string column_key(std::string_view name);

/// The names, with a repeated one numbered: `phone`, `phone (2)`.
std::vector<std::string> distinct_columns(Columns columns);

/// The name of a column that has none: "column 1" for 0.
std::string numbered_column(size_t column);

/// The column that is written just so, or else the one whose distinct name has the same key.
std::optional<size_t> find_column(Columns columns, std::string_view name);

/// For a name that a user gives: `lastName` also finds `Last name` or `last_name`, if only one
/// fits.
std::optional<size_t> find_column_loosely(Columns columns, std::string_view name);

/// The same, but a missing column is an error that lists the columns there are.
size_t require_column(Columns columns, std::string_view name, Fault fault = Fault::BadInput);

}  // namespace reconciler::table
