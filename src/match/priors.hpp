#pragma once

#include "parameters.hpp"

namespace reconciler::match {

/// What is assumed of a role before any data is seen.
Rates prior_rates(Role role);

/// Whether a role sets a person apart from their relatives.
bool is_personal(Role role);

}  // namespace reconciler::match
