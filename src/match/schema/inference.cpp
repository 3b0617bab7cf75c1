#include "schema/inference.hpp"

#include <algorithm>

#include "model/priors.hpp"
#include "reconciler/text/fold.hpp"
#include "roles/tidy.hpp"
#include "schema/headers.hpp"
#include "schema/name_roles.hpp"
#include "schema/value_sample.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// Fewer rows than this may all differ by accident.
constexpr size_t kRowsToTellUnique = 20;

bool looks_like_date(std::string_view value) {
  const auto date = text::parse_date(value);
  return date && date->day != 0 && date->exists() && date->year >= 1000 && date->year < 2200;
}

/// Orders and visits are recent; births go back decades.
bool looks_like_births(const ValueSample& sample) {
  return sample.share([](std::string_view value) {
    const auto date = text::parse_date(value);
    return date && date->year < 1990;
  }) > 0.2;
}

bool looks_like_email(std::string_view value) {
  return value.find('@') != std::string_view::npos && value.find(' ') == std::string_view::npos;
}

bool looks_like_phone(std::string_view value) {
  const size_t digits = count_digits(value);
  return digits >= 9 && digits <= 15 &&
         value.find_first_not_of("0123456789+-()./ ") == std::string_view::npos;
}

/// Some of a column's phones have a plus, a space or a dash, or else most start with a zero.
bool are_bare_codes(const ValueSample& sample) {
  return sample.share([](auto value) { return count_digits(value) == value.size(); }) > 0.95 &&
         !sample.mostly([](auto value) { return value.starts_with('0'); });
}

bool looks_like_decimal(std::string_view value) {
  return std::ranges::count(value, '.') == 1 &&
         value.find_first_not_of("0123456789.-") == std::string_view::npos;
}

bool looks_like_code(std::string_view value) {
  return count_digits(value) > 0 && value.find(' ') == std::string_view::npos;
}

bool looks_like_address(std::string_view value) {
  const std::string folded = text::fold_words(value);
  const Words words(folded);
  return words.size() >= 2 && words.size() <= 8 && count_digits(folded) * 2 < folded.size() &&
         folded.size() > 9 && (is_digit(words[0][0]) || is_digit(words[words.size() - 1][0]));
}

bool looks_like_gender(std::string_view value) {
  return is_among(tidy(value, Role::Gender), "m f");
}

/// Whether the column holds people's given names, alone or with the rest of their names.
std::optional<Role> name_role(const ValueSample& sample, const Nicknames& nicknames,
                              double least_known) {
  const double known = sample.share([&](std::string_view value) {
    const std::string given = tidy(value, Role::GivenName, {.piece = Piece::Given});
    return Words(value).size() <= 5 && nicknames.groups_of(hash_of(given)) != nullptr;
  });
  if (known < least_known) return std::nullopt;
  return sample.mostly(has_several_words) ? Role::FullName : Role::GivenName;
}

Role role_from_values(const ValueSample& sample, const Nicknames& nicknames) {
  if (sample.mostly(looks_like_email)) return Role::Email;
  if (sample.mostly(looks_like_date))
    return looks_like_births(sample) ? Role::BirthDate : Role::Date;
  if (sample.mostly(looks_like_gender)) return Role::Gender;
  if (sample.mostly(looks_like_decimal)) return Role::Number;
  if (sample.mostly(looks_like_phone))
    return are_bare_codes(sample) ? Role::Identifier : Role::Phone;
  if (sample.mostly(looks_like_address)) return Role::Address;
  const auto role = name_role(sample, nicknames, 0.2);
  const bool initials = sample.share([](auto value) { return value.size() <= 2; }) > 0.25;
  return role == Role::GivenName && initials ? Role::MiddleName : role.value_or(Role::Text);
}

Role role_of_column(std::string_view header, const ValueSample& sample,
                    const Nicknames& nicknames) {
  const auto suggested = role_from_header(header);
  if (!suggested) return role_from_values(sample, nicknames);
  const auto contradicted = [&](auto fits) {
    return sample.mostly([&](std::string_view value) { return !fits(value); });
  };
  switch (*suggested) {
    case Role::BirthDay:
      if (sample.mostly(looks_like_date)) {
        if (is_among(text::fold_letters(header), "day dag jour tag dia")) break;
        return Role::BirthDate;
      }
      if (contradicted([](auto value) { return count_digits(value) > 0; })) break;
      return *suggested;
    case Role::BirthDate:
    case Role::Date:
      if (contradicted([](auto value) { return read_date(value).has_value(); })) break;
      return *suggested;
    case Role::Email:
      if (contradicted(looks_like_email)) break;
      return *suggested;
    case Role::Phone:
      if (contradicted([](auto value) { return count_digits(value) >= 6; })) break;
      return *suggested;
    case Role::Name:  // A title may also be "Mrs".
      return sample.mostly([](auto value) { return value.size() <= 5; }) ? Role::Text : Role::Name;
    case Role::FullName:
      return name_role(sample, nicknames, 0.15).value_or(Role::Name);
    default:
      return *suggested;
  }
  return role_from_values(sample, nicknames);
}

bool holds_unique_codes(const Spellings& column) {
  return column.texts.size() == column.of_row.size() + 1 &&
         ValueSample(column).mostly(looks_like_code);
}

bool names_entity(Role role) {
  return is_anchor(role) || role == Role::FullName || role == Role::FamilyName ||
         role == Role::Email || role == Role::Phone;
}

/// Finds the ids that their headers do not give away: codes that every record has and no two share.
/// Where no other column says what a record is about, such a code is all that tells them apart.
void find_ids(std::vector<ColumnRole>& roles, std::span<const Spellings> columns) {
  const bool named = std::ranges::any_of(roles, names_entity, &ColumnRole::role);
  for (size_t i = 0; i < roles.size(); ++i) {
    auto& [header, role] = roles[i];
    const bool long_number =
        role == Role::Phone || (role == Role::Identifier && !role_from_header(header));
    const bool is_called_id = text::fold_letters(header).ends_with("id");
    const bool numbers_rows = named && (i == 0 || columns[i].of_row.size() >= kRowsToTellUnique);
    const bool may_be_id =
        role == Role::Text ? is_called_id || numbers_rows : is_called_id && long_number;
    if (may_be_id && holds_unique_codes(columns[i])) role = Role::Id;
  }
}

/// Leaves each record one id: a column that the user named, or else the first. The rest is ignored.
void settle_ids(std::vector<ColumnRole>& roles, std::span<const Spellings> columns,
                std::span<const size_t> named) {
  std::vector<size_t> order(named.begin(), named.end()), kept;
  for (size_t i = 0; i < roles.size(); ++i) order.push_back(i);
  for (const size_t i : order) {
    if (roles[i].role != Role::Id || std::ranges::count(kept, i) > 0) continue;
    const auto clashes = [&](size_t other) { return occur_together(columns[i], columns[other]); };
    if (std::ranges::any_of(kept, clashes)) {
      roles[i].role = Role::Ignore;
    } else {
      kept.push_back(i);
    }
  }
}

/// A year without a month and a day makes no birth date, and may well be that of a film or a car.
void settle_date_parts(std::vector<ColumnRole>& roles, std::span<const size_t> named) {
  constexpr std::array kParts = {Role::BirthYear, Role::BirthMonth, Role::BirthDay};
  const auto is_there = [&](Role part) {
    return std::ranges::count(roles, part, &ColumnRole::role) > 0;
  };
  if (std::ranges::all_of(kParts, is_there)) return;
  for (size_t i = 0; i < roles.size(); ++i) {
    if (std::ranges::count(kParts, roles[i].role) > 0 && std::ranges::count(named, i) == 0)
      roles[i].role = Role::Text;
  }
}

}  // namespace

std::vector<ColumnRole> infer_roles(const Records& records, std::span<const Spellings> columns,
                                    std::span<const ColumnRole> overrides,
                                    const Nicknames& nicknames, const Workers& workers) {
  std::vector<ColumnRole> roles;
  roles.resize(columns.size());
  workers.each("inferring roles", columns.size(), [&](size_t i) {
    const std::string& name = records.columns()[i];
    roles[i] = {name, role_of_column(name, ValueSample(columns[i]), nicknames)};
  });
  settle_names(roles, columns);
  find_ids(roles, columns);

  std::vector<size_t> named;
  for (const auto& [column, role] : overrides) {
    const auto index = records.find(column);
    if (!index) continue;
    roles[*index].role = role;
    named.push_back(*index);
  }
  settle_ids(roles, columns, named);
  settle_date_parts(roles, named);
  return roles;
}

text::DateOrder infer_date_order(const Spellings& column) {
  const ValueSample sample(column);
  const auto share_with_day_at = [&](size_t place) {
    return sample.share([&](std::string_view value) {
      const std::string folded = text::fold_words(value);
      const Words words(folded);
      return words.size() >= 3 && words[0].size() <= 2 && words[place].size() == 2 &&
             count_digits(words[place]) == 2 && words[place] > "12";
    });
  };
  return share_with_day_at(1) > share_with_day_at(0) ? text::DateOrder::MonthFirst
                                                     : text::DateOrder::DayFirst;
}

}  // namespace reconciler::match
