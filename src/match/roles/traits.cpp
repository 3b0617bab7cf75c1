#include "roles/traits.hpp"

#include <algorithm>

#include "reconciler/table/layout.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// In the order of `Role`.
constexpr std::array kTraits = {
    &kIdRole,       &kIgnoreRole,     &kGivenNameRole,   &kMiddleNameRole, &kFamilyNameRole,
    &kFullNameRole, &kNameRole,       &kBirthDateRole,   &kBirthYearRole,  &kBirthMonthRole,
    &kBirthDayRole, &kDateRole,       &kGenderRole,      &kAddressRole,    &kPlaceRole,
    &kPostcodeRole, &kPhoneRole,      &kEmailRole,       &kIdentifierRole, &kNumberRole,
    &kTextRole,     &kOtherNameRole,  &kCoordinatesRole, &kLatitudeRole,   &kLongitudeRole,
    &kVariantRole,  &kParentNameRole, &kAgeRole,         &kWebsiteRole,    &kYearRole};

/// What follows in a longer cell is not compared.
constexpr size_t kLongestValue = 256;
constexpr size_t kMostItems = 8;

std::string tidy_item(std::string_view cell, const RoleTraits& role, const Reading& reading) {
  cell = table::trimmed(cell);
  // Spreadsheets and data frames write 1968 as "1968.0".
  if (cell.ends_with(".0") && count_digits(cell) + 1 == cell.size()) cell.remove_suffix(2);
  if (cell.empty() || cell == "NA" || cell == "NaN" || cell == "nan" || cell == "\\N") return "";
  return role.tidy(cell, reading);
}

}  // namespace

const RoleTraits& traits_of(Role role) { return *kTraits[static_cast<size_t>(role)]; }

std::span<const Role> roles_by_precedence() {
  using enum Role;
  static constexpr std::array kOrder = {
      Id,         Ignore,    Email,      Website,    Latitude,  Longitude,  Coordinates, Postcode,
      Place,      BirthYear, BirthMonth, BirthDay,   BirthDate, Date,       Gender,      Age,
      Year,       Number,    Phone,      Identifier, Address,   MiddleName, GivenName,   FamilyName,
      ParentName, OtherName, Name,       Variant,    FullName};
  return kOrder;
}

const std::vector<std::string>& role_names() {
  static const auto kNames = [] {
    std::vector<std::string> names;
    names.reserve(kTraits.size());
    for (const RoleTraits* role : kTraits) names.emplace_back(role->name);
    return names;
  }();
  return kNames;
}

std::string_view name_of(Role role) { return traits_of(role).name; }

std::optional<Role> parse_role(std::string_view name) {
  const auto* const found = std::ranges::find(kTraits, name, &RoleTraits::name);
  if (found == kTraits.end()) return std::nullopt;
  return static_cast<Role>(found - kTraits.begin());
}

std::string tidy(std::string_view cell, Role role, const Reading& reading) {
  const RoleTraits& traits = traits_of(role).tidy == nullptr ? kTextRole : traits_of(role);
  cell = table::trimmed(cell).substr(0, kLongestValue);
  const auto separates = [&](char c) { return cell.find(c) != std::string_view::npos; };
  if (std::ranges::none_of(traits.separators, separates)) return tidy_item(cell, traits, reading);

  std::vector<std::string> items;
  for (size_t start = 0; start < cell.size() && items.size() < kMostItems;) {
    const size_t end = std::min(cell.find_first_of(traits.separators, start), cell.size());
    std::string item = tidy_item(cell.substr(start, end - start), traits, reading);
    if (!item.empty() && std::ranges::count(items, item) == 0) items.push_back(std::move(item));
    start = end + 1;
  }
  std::ranges::sort(items);
  std::string list;
  for (const std::string& item : items) (list.empty() ? list : list += kItemMark) += item;
  return list;
}

Level compare(const Value& a, const Value& b, const RoleTraits& role, const Nicknames& nicknames) {
  if (!a.is_list && !b.is_list) return role.compare(a, b, nicknames);
  Level closest = kDifferent;
  for (const Value& x : a.items()) {
    for (const Value& y : b.items()) closest = std::min(closest, role.compare(x, y, nicknames));
  }
  return closest;
}

}  // namespace reconciler::match
