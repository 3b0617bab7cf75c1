#pragma once

#include "model/parameters.hpp"

namespace reconciler::match {

/// What is assumed of a role before any data is seen.
Rates prior_rates(Role role);

/// Whether a role sets a person apart from their relatives.
bool is_personal(Role role);

/// Whether a role says which entity is meant. Relatives can only be told from matches by these.
inline bool is_anchor(Role role) {
  return role == Role::GivenName || role == Role::Name || role == Role::BirthDate;
}

/// Whether a role says nothing about what its values mean.
inline bool is_open(Role role) {
  return role == Role::Text || role == Role::Number || role == Role::Date;
}

}  // namespace reconciler::match
