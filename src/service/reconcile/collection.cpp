#include "collection.hpp"

#include <fmt/ranges.h>

#include <array>

#include "reconciler/base/error.hpp"
#include "reconciler/table/columns.hpp"

namespace reconciler::service::reconcile {
namespace {

using match::Role;

constexpr size_t kValuesInDescription = 3;

/// A Belgian one shows by its check, in whichever field it has been put and among whichever words.
bool holds_national_number(std::string_view text) {
  constexpr size_t kDigits = 11;
  const auto is_digit = [&](size_t at) {
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
  };
  std::array<size_t, kDigits> latest{};  // Where the last digits are, as a ring.
  for (size_t at = 0, count = 0; at < text.size(); ++at) {
    if (!is_digit(at)) continue;
    latest[count++ % kDigits] = at;
    const size_t first = latest[count % kDigits];
    if (count < kDigits || is_digit(at + 1) || (first > 0 && is_digit(first - 1))) continue;
    const auto key = merge::rrn_scheme().key_of(text.substr(first, at + 1 - first));
    if (key && merge::is_rrn(*key)) return true;
  }
  return false;
}

}  // namespace

Settings Settings::read(const config::Section& settings) {
  const config::Section section = settings.section("reconcile");
  const Settings read{section.flag("national_numbers").value_or(false)};
  section.reject_unread();
  return read;
}

const Property& Collection::require(std::string_view name) const {
  const auto by_id = std::ranges::find(properties_, name, &Property::id);
  if (by_id != properties_.end()) return *by_id;
  std::vector<std::string_view> ids;
  for (const Property& property : properties_) {
    if (table::column_key(property.id) == table::column_key(name) ||
        std::ranges::count(property.aliases, name) > 0) {
      return property;
    }
    ids.push_back(property.id);
  }
  const auto role = match::parse_role(name);
  if (const Property* property = role ? with_role(*role) : nullptr) return *property;
  throw Error(Fault::BadInput, "There is no property '{}'; there are: {}", name,
              fmt::join(ids, ", "));
}

const Property* Collection::with_role(Role role) const {
  const auto found = std::ranges::find(properties_, role, &Property::role);
  return found == properties_.end() ? nullptr : &*found;
}

bool Collection::is_withheld(const Property& property) const {
  return property.may_be_national_number && !settings_.gives_national_numbers;
}

std::optional<Entity> Collection::find(const std::string& id) const {
  std::optional<Entity> entity = read(id);
  if (!entity) return std::nullopt;
  for (const Property& property : properties_) {
    std::vector<std::string>& values = entity->values[property.id];
    std::erase_if(values, [&](const std::string& value) {
      return value.empty() || is_withheld(property) ||
             (!settings_.gives_national_numbers && holds_national_number(value));
    });
  }
  add_labels(*entity);
  return entity;
}

void Collection::add_labels(Entity& entity) const {
  std::vector<const Property*> unused;
  for (const Property& property : properties_) {
    if (!entity.values[property.id].empty()) unused.push_back(&property);
  }
  const auto take = [&](std::initializer_list<Role> roles, std::string_view separator) {
    std::vector<std::string_view> parts;
    for (const Role role : roles) {
      const auto found = std::ranges::find(unused, role, &Property::role);
      if (found == unused.end() || parts.size() == kValuesInDescription) continue;
      parts.push_back(entity.values[(*found)->id].front());
      unused.erase(found);
    }
    return fmt::to_string(fmt::join(parts, separator));
  };
  entity.name = take({Role::GivenName, Role::MiddleName, Role::FamilyName}, " ");
  for (const Role role : {Role::FullName, Role::Name, Role::Text, Role::Email}) {
    if (entity.name.empty()) entity.name = take({role}, "");
  }
  if (entity.name.empty()) entity.name = entity.id;
  entity.description = take({Role::BirthDate, Role::Address, Role::Place, Role::Email, Role::Name,
                             Role::Identifier, Role::Date, Role::Text},
                            ", ");
}

}  // namespace reconciler::service::reconcile
