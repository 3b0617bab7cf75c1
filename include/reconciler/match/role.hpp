#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reconciler::match {

/// What a column holds. It decides how values are read, and what is assumed before learning.
enum class Role {
  Id,      ///< Names the record, and is never evidence.
  Ignore,  ///< Is never evidence.
  GivenName,
  MiddleName,
  FamilyName,
  FullName,
  Name,  ///< Of something that is no person: a firm, a product, a book.
  BirthDate,
  BirthYear,
  BirthMonth,
  BirthDay,
  Date,
  Gender,
  Address,
  Place,
  Postcode,
  Phone,
  Email,
  Identifier,  ///< A number or code that belongs to one entity, such as a national number.
  Number,      ///< A quantity, for which near is alike.
  Text,        ///< Anything else.
  OtherName,   ///< Not the record's own: a spouse's, a contact's, an employer's.
  Coordinates,
  Latitude,
  Longitude,
  Variant,     ///< The colour or size of a product.
  ParentName,  ///< A father's or mother's.
  Age,
  Website,
  Year,  ///< Of something other than a birth.
};

/// "id", "given_name", "birth_date" and so on, in the order of `Role`.
const std::vector<std::string>& role_names();
std::string_view name_of(Role role);
std::optional<Role> parse_role(std::string_view name);

struct ColumnRole {
  std::string column;
  Role role;
};

}  // namespace reconciler::match
