#pragma once

#include <optional>
#include <string_view>

#include "reconciler/match/role.hpp"

namespace reconciler::match {

/// The role that a column's name suggests, in English, Dutch, French, German or Spanish.
/// A bare "name" gives `FullName`, though it may name a firm or a product.
std::optional<Role> role_from_header(std::string_view header);

}  // namespace reconciler::match
