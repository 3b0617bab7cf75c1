#include "schema/inference.hpp"

#include <algorithm>

#include "schema/subject.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// The order in which roles get to claim a column by its values.
constexpr std::array kByValues = {Role::Email,      Role::BirthDate,   Role::Date,
                                  Role::Gender,     Role::Coordinates, Role::Number,
                                  Role::Phone,      Role::Identifier,  Role::Address,
                                  Role::MiddleName, Role::GivenName,   Role::FullName};

Role role_from_header(const Column& column) {
  for (const Role role : roles_by_precedence()) {
    const RoleTraits& traits = traits_of(role);
    if (column.header.suggests(traits) &&
        (traits.allows == nullptr || traits.allows(column.sample)))
      return role;
  }
  return Role::Text;
}

Role role_from_values(const Column& column) {
  for (const Role role : kByValues) {
    // "Enrolled" and "founded" are no births, however long ago.
    if (role == Role::BirthDate && column.header.ends_with("ed")) continue;
    if (traits_of(role).shows(column.sample)) return role;
  }
  return Role::Text;
}

void read_role(Column& column) {
  if (column.header.is_qualifier() && !column.header.ends_with("id") &&
      !column.header.suggests(kIgnoreRole))
    return;
  column.role = role_from_header(column);
  column.is_headed = column.role != Role::Text;
  if (!column.is_headed) column.role = role_from_values(column);
  const bool is_name =
      is_name_part(column.role) || column.role == Role::FullName || column.role == Role::Name;
  const Owner owner = column.header.owner();
  if (owner < Owner::Relative) return;
  if (is_name) column.role = owner == Owner::Parent ? Role::ParentName : Role::OtherName;
  // A parent's phone is as good as any other of the household.
  const Nature nature = traits_of(column.role).nature;
  if (nature == Nature::Identity || nature == Nature::Location) column.role = Role::Text;
}

bool holds_unique_codes(const Column& column) {
  return column.spellings->texts.size() == column.spellings->of_row.size() + 1 &&
         column.sample.mostly(
             [](auto cell) { return count_digits(cell) > 0 && cell.find(' ') == cell.npos; });
}

/// Finds the ids that their headers do not give away: codes that every record has and no two share.
/// Where no other column says what a record is about, such a code is all that tells them apart.
void find_ids(std::span<Column> columns) {
  constexpr size_t kRowsToTellUnique = 20;  // Fewer may all differ by accident.
  const bool named = std::ranges::any_of(columns, [](const Column& column) {
    const Nature nature = traits_of(column.role).nature;
    return column.role == Role::FullName || nature == Nature::Contact ||
           (nature == Nature::Identity && column.role != Role::Identifier &&
            column.role != Role::Gender);
  });
  for (Column& column : columns) {
    const bool long_number =
        !column.is_headed && (column.role == Role::Phone || column.role == Role::Identifier);
    const bool is_called_id = column.header.ends_with("id");
    const bool numbers_rows = named && (&column == columns.data() ||
                                        column.spellings->of_row.size() >= kRowsToTellUnique);
    const bool may_be_id =
        column.role == Role::Text ? is_called_id || numbers_rows : is_called_id && long_number;
    if (may_be_id && !column.is_fixed && holds_unique_codes(column)) column.role = Role::Id;
  }
}

/// Leaves each record one id: a column that the user named, or else the first. The rest is ignored.
void settle_ids(std::span<Column> columns, std::vector<size_t> order) {
  std::vector<size_t> kept;
  for (size_t i = 0; i < columns.size(); ++i) order.push_back(i);
  for (const size_t i : order) {
    if (columns[i].role != Role::Id || std::ranges::count(kept, i) > 0) continue;
    const auto clashes = [&](size_t other) {
      return occur_together(*columns[i].spellings, *columns[other].spellings);
    };
    if (std::ranges::any_of(kept, clashes)) {
      columns[i].role = Role::Ignore;
    } else {
      kept.push_back(i);
    }
  }
}

/// A "year" without a month and a day may well be that of a film or a car, and "long" no longitude.
void settle_parts(std::span<Column> columns, std::initializer_list<Role> parts) {
  if (std::ranges::all_of(parts, [&](Role part) { return has_role(columns, part); })) return;
  for (Column& column : columns) {
    const bool stands_alone = column.role == Role::BirthYear &&
                              !column.header.is_one_of("by year yyyy jaar annee jahr ano");
    if (std::ranges::count(parts, column.role) > 0 && !column.is_fixed && !stands_alone)
      column.role = column.role == Role::BirthYear && kYearRole.allows(column.sample) ? Role::Year
                                                                                      : Role::Text;
  }
}

}  // namespace

std::vector<ColumnRole> infer_roles(const Records& records, std::span<const Spellings> spellings,
                                    std::span<const ColumnRole> overrides, const Workers& workers) {
  std::vector<Column> columns;
  for (size_t i = 0; i < spellings.size(); ++i)
    columns.push_back({Header(records.columns()[i]), &spellings[i]});
  workers.each("inferring roles", columns.size(), [&](size_t i) {
    columns[i].sample = sample_of(spellings[i]);
    read_role(columns[i]);
  });
  std::vector<size_t> named;
  for (const auto& [name, role] : overrides) {
    const auto index = records.find(name);
    if (!index) continue;
    columns[*index].role = role;
    columns[*index].is_fixed = true;
    named.push_back(*index);
  }
  settle_parts(columns, {Role::BirthYear, Role::BirthMonth, Role::BirthDay});
  settle_parts(columns, {Role::Latitude, Role::Longitude});
  settle_subject(columns);
  find_ids(columns);
  settle_ids(columns, std::move(named));
  find_unheaded_name(columns);

  std::vector<ColumnRole> roles;
  for (size_t i = 0; i < columns.size(); ++i)
    roles.push_back({records.columns()[i], columns[i].role});
  return roles;
}

}  // namespace reconciler::match
