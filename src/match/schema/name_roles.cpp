#include "schema/name_roles.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reconciler/text/fold.hpp"
#include "schema/value_sample.hpp"

namespace reconciler::match {
namespace {

/// How far a column's values foretell gender, from 0 to 1.
double foretells(const Spellings& column, const Spellings& genders) {
  std::vector<int> sign_of;
  for (const auto text : genders.texts) {
    const std::string gender = tidy(text, Role::Gender);
    sign_of.push_back((gender == "f") - (gender == "m"));
  }
  std::vector<int64_t> balance(column.texts.size()), known(column.texts.size());
  for (size_t row = 0; row < column.of_row.size(); ++row) {
    balance[column.of_row[row]] += sign_of[genders.of_row[row]];
    known[column.of_row[row]] += std::abs(sign_of[genders.of_row[row]]);
  }
  // Over pairs of records with one value. A rare value's pairs may be one person's records.
  constexpr int64_t kCommon = 10;
  int64_t agreeing = 0, pairs = 0, all_balance = 0, all_known = 1;
  for (size_t text = 1; text < known.size(); ++text) {
    all_balance += balance[text];
    all_known += known[text];
    if (known[text] < kCommon) continue;
    agreeing += balance[text] * balance[text] - known[text];
    pairs += known[text] * (known[text] - 1);
  }
  const double skew = static_cast<double>(all_balance) / static_cast<double>(all_known);
  if (std::abs(skew) > 0.5) return 0;
  return static_cast<double>(agreeing) / static_cast<double>(pairs + 100) - skew * skew;
}

/// In a language that we have no names of, given names still show by going with gender.
void find_given_names(std::vector<ColumnRole>& roles, std::span<const Spellings> columns) {
  const auto gender = std::ranges::find(roles, Role::Gender, &ColumnRole::role);
  if (gender == roles.end() || std::ranges::count(roles, Role::GivenName, &ColumnRole::role) > 0)
    return;
  for (size_t i = 0; i < roles.size(); ++i) {
    const bool open = roles[i].role == Role::Text || roles[i].role == Role::Name;
    if (open && columns[i].texts.size() > 50 &&
        foretells(columns[i], columns[gender - roles.begin()]) > 0.7 &&
        !ValueSample(columns[i]).mostly(has_several_words)) {
      roles[i].role = Role::GivenName;
    }
  }
}

/// Beside a given name, a bare "name" or "nom" is the family name; beside "apellido", "nombre" is
/// the given name.
void settle_bare_names(std::vector<ColumnRole>& roles, std::span<const Spellings> columns) {
  const auto has = [&](Role role) {
    return std::ranges::count(roles, role, &ColumnRole::role) > 0;
  };
  for (size_t i = 0; i < roles.size(); ++i) {
    if (!is_among(text::fold_letters(roles[i].column), "name naam nom nombre nome")) continue;
    if (roles[i].role == Role::FullName && ValueSample(columns[i]).mostly(has_several_words))
      continue;
    const Role alone = std::exchange(roles[i].role, Role::Text);
    if (has(Role::GivenName) == has(Role::FamilyName)) {
      roles[i].role = alone;
    } else {
      roles[i].role = has(Role::GivenName) ? Role::FamilyName : Role::GivenName;
    }
  }
}

/// Beside a title, its author is not what the record is about. Among people, any other name is a
/// relative's or an employer's, or one that we failed to place.
void settle_subject(std::vector<ColumnRole>& roles) {
  if (std::ranges::count(roles, Role::Name, &ColumnRole::role) == 0) return;
  constexpr std::string_view kMakers =
      "author authors writer artist composer director editor auteur autor";
  const auto is_person = [](const ColumnRole& entry) {
    return entry.role == Role::GivenName || entry.role == Role::FullName;
  };
  for (ColumnRole& entry : roles) {
    if (is_person(entry) && is_among(text::fold_letters(entry.column), kMakers))
      entry.role = Role::Text;
  }
  if (std::ranges::none_of(roles, is_person)) return;
  for (ColumnRole& entry : roles) {
    if (entry.role == Role::Name) entry.role = Role::Text;
  }
}

}  // namespace

void settle_names(std::vector<ColumnRole>& roles, std::span<const Spellings> columns) {
  settle_bare_names(roles, columns);
  find_given_names(roles, columns);
  settle_subject(roles);
}

}  // namespace reconciler::match
