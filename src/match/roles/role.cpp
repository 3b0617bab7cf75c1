#include "reconciler/match/role.hpp"

#include <algorithm>

namespace reconciler::match {

const std::vector<std::string>& role_names() {
  static const std::vector<std::string> kNames = {
      "id",         "ignore",     "given_name", "middle_name", "family_name", "full_name",
      "name",       "birth_date", "birth_year", "birth_month", "birth_day",   "date",
      "gender",     "address",    "place",      "postcode",    "phone",       "email",
      "identifier", "number",     "text"};
  return kNames;
}

std::string_view name_of(Role role) { return role_names()[static_cast<size_t>(role)]; }

std::optional<Role> parse_role(std::string_view name) {
  const auto found = std::ranges::find(role_names(), name);
  if (found == role_names().end()) return std::nullopt;
  return static_cast<Role>(found - role_names().begin());
}

}  // namespace reconciler::match
