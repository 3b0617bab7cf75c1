#pragma once

#include "schema/encoded.hpp"

namespace reconciler::match {

/// Compares two values of a field, neither blank. It never gives `kSwapped` or `kStrayed`, which
/// take the records' other fields.
Level compare_values(const Value& a, const Value& b, Role role, const Nicknames& nicknames);

/// Whether a value in one field is, but for a typo, the value in a sibling field.
bool is_strayed(const Value& a, const Value& b);

std::string_view name_of(Level level);

}  // namespace reconciler::match
