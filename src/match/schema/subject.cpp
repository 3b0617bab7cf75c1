#include "schema/subject.hpp"

#include <algorithm>
#include <cmath>

#include "reconciler/text/fold.hpp"
#include "roles/parts/personal_names.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

bool is_personal(const Column& column) {
  return is_name_part(column.role) || column.role == Role::FullName;
}

size_t variety(const Column& column) { return column.spellings->texts.size(); }

/// Whether most records that fill the emptier one fill the other too.
bool go_together(const Column& a, const Column& b) {
  size_t both = 0, first = 0, second = 0;
  for (size_t row = 0; row < a.spellings->of_row.size(); ++row) {
    const bool x = a.spellings->of_row[row] != 0, y = b.spellings->of_row[row] != 0;
    first += x;
    second += y;
    both += x && y;
  }
  return both * 2 > std::min(first, second);
}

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
void find_given_names(std::span<Column> columns) {
  constexpr double kTelling = 0.7;
  const auto gender = std::ranges::find(columns, Role::Gender, &Column::role);
  if (gender == columns.end() || has_role(columns, Role::GivenName) ||
      has_role(columns, Role::FullName))
    return;
  for (Column& column : columns) {
    const bool may_be = column.role == Role::Text && !column.is_fixed && variety(column) > 50 &&
                        !column.sample.mostly(has_several_words);
    if (may_be && foretells(*column.spellings, *gender->spellings) > kTelling)
      column.role = Role::GivenName;
  }
}

/// Beside a given name that no header gave away, the most varied single words are the family name.
void find_family_names(std::span<Column> columns) {
  const auto given = std::ranges::find(columns, Role::GivenName, &Column::role);
  if (given == columns.end() || given->is_headed || given->is_fixed ||
      has_role(columns, Role::FamilyName))
    return;
  const auto rank = [](const Column& column) {
    const bool may_be = column.role == Role::Text && !column.is_fixed &&
                        column.sample.mostly(could_name_a_person) &&
                        !column.sample.mostly(has_several_words);
    return may_be ? variety(column) : 0;
  };
  Column& best = *std::ranges::max_element(columns, {}, rank);
  if (rank(best) >= variety(*given)) best.role = Role::FamilyName;
}

/// Whether the cells of one column mostly have those of the other in them.
bool contains(const Column& whole, const Column& part) {
  constexpr int kEnoughRows = 200;
  int rows = 0, found = 0;
  for (size_t row = 0; row < whole.spellings->of_row.size() && rows < kEnoughRows; ++row) {
    const auto text = [&](const Column& column) {
      return text::fold_letters(column.spellings->texts[column.spellings->of_row[row]]);
    };
    if (whole.spellings->of_row[row] == 0 || part.spellings->of_row[row] == 0) continue;
    ++rows;
    found += text(whole).find(text(part)) != std::string::npos ? 1 : 0;
  }
  return found * 2 >= rows;
}

/// A name that stands beside a part of one, and does not have that in it, is no full name. It is
/// the part that is lacking, as "nom" beside "prénom" and "nombre" beside "apellido", or else
/// another name. A "second name" may be the family name too.
void complete_name_parts(std::span<Column> columns) {
  for (Column& column : columns) {
    // Plants and products have a "family" too.
    if (!column.is_fixed && column.header.is_one_of("family") &&
        !has_role(columns, Role::GivenName))
      column.role = Role::Text;
  }
  for (Column& column : columns) {
    const bool is_second = column.header.is_one_of("secondname");
    if (column.is_fixed || (column.role != Role::FullName && !is_second)) continue;
    const auto has = [&](Role role) {
      return std::ranges::any_of(columns, [&](const Column& other) {
        return other.role == role && go_together(column, other);
      });
    };
    const auto is_in_it = [&](const Column& other) {
      return is_name_part(other.role) && go_together(column, other) && contains(column, other);
    };
    const bool has_given = has(Role::GivenName), has_family = has(Role::FamilyName);
    const bool is_no_whole = column.role == Role::FullName && column.is_headed &&
                             !column.header.names_a_thing() && (has_given || has_family) &&
                             !column.header.names_a_person() &&
                             std::ranges::none_of(columns, is_in_it);
    if (is_no_whole && has_given && has_family) {
      column.role = Role::OtherName;
    } else if (is_no_whole && column.sample.mostly(could_name_a_person)) {
      column.role = has_given ? Role::FamilyName : Role::GivenName;
    }
    if (is_second && !has_family) column.role = Role::FamilyName;
  }
}

/// A "name" is a person's if we know some of its given names, or if the other columns are a
/// person's.
void settle_bare_names(std::span<Column> columns) {
  constexpr double kKnownNames = 0.15;
  const bool of_people = std::ranges::any_of(columns, [](const Column& column) {
    return column.role == Role::BirthDate || column.role == Role::Gender ||
           column.role == Role::ParentName || column.role == Role::Age || is_name_part(column.role);
  });
  for (Column& column : columns) {
    if (column.role != Role::FullName || column.is_fixed || !column.is_headed) continue;
    const bool fits = column.sample.mostly(could_name_a_person) || column.sample.values.empty();
    const bool said = !column.header.is_one_of("name naam nom nombre nome namn navn") &&
                      column.header.names_a_person();
    if (column.header.names_a_thing() || !fits ||
        !(said || of_people || share_of_given_names(column.sample) >= kKnownNames)) {
      column.role = Role::Name;
    }
  }
}

/// A list that gives each contact's job, or each author's affiliation and no work, is about them.
void find_contacts(std::span<Column> columns) {
  const auto is_job = [](const Column& column) {
    return column.header.is_one_of(
        "jobtitle job position jobfunction functie fonction funktion cargo affiliation");
  };
  if (std::ranges::none_of(columns, is_job) ||
      std::ranges::any_of(columns, [](const Column& column) {
        return is_name_part(column.role) ||
               (column.role == Role::Name && column.header.ends_with("title") &&
                !column.header.is_one_of("jobtitle"));
      }))
    return;
  for (Column& column : columns) {
    if (column.header.is_one_of(
            "contact contactname contactperson contactpersoon author authorname") &&
        column.sample.mostly(could_name_a_person) && !column.is_fixed &&
        (column.role == Role::Text || column.role == Role::FullName ||
         column.role == Role::OtherName)) {
      column.role = Role::FullName;
      column.is_fixed = true;
    }
  }
}

/// Of the names of one sort that records have side by side, only one is their own.
template <class IsRival>
void keep_one_own(std::span<Column> columns, Role role, IsRival gives_way) {
  for (Column& column : columns) {
    const auto outranks = [&](const Column& other) {
      return &other != &column && gives_way(column, other) && go_together(column, other);
    };
    if (column.role == role && !column.is_fixed && std::ranges::any_of(columns, outranks))
      column.role = Role::OtherName;
  }
}

}  // namespace

bool has_role(std::span<const Column> columns, Role role) {
  return std::ranges::count(columns, role, &Column::role) > 0;
}

void settle_subject(std::span<Column> columns) {
  find_contacts(columns);
  find_given_names(columns);
  complete_name_parts(columns);
  find_family_names(columns);
  settle_bare_names(columns);
  // A header that says whose name it is outranks a guess from the values, or an associate's name.
  const auto rank = [](const Column& column) {
    return column.is_fixed || (column.is_headed && column.header.owner() == Owner::Subject);
  };
  const auto is_outranked = [&](const Column& column, const Column& other) {
    const bool completes = is_name_part(column.role) && is_name_part(other.role) &&
                           column.role != other.role && !column.is_headed;
    return (is_personal(other) || other.role == Role::Name) && !rank(column) && rank(other) &&
           !completes;
  };
  for (const Role role :
       {Role::GivenName, Role::MiddleName, Role::FamilyName, Role::FullName, Role::Name})
    keep_one_own(columns, role, is_outranked);
  // A thing is not born, however old its dates.
  if (has_role(columns, Role::Name) && std::ranges::none_of(columns, is_personal)) {
    for (Column& column : columns) {
      if (column.role == Role::BirthDate && !column.is_headed && !column.is_fixed)
        column.role = Role::Date;
    }
  }
  // Among people, a firm is their employer.
  keep_one_own(columns, Role::Name, [](const Column& column, const Column& other) {
    return is_personal(other) ||
           (other.role == Role::Name && (other.is_fixed || std::pair(variety(other), &column) >
                                                               std::pair(variety(column), &other)));
  });
}

void find_unheaded_name(std::span<Column> columns) {
  constexpr size_t kLongEnough = 8;
  if (has_role(columns, Role::Name) || std::ranges::any_of(columns, is_personal)) return;
  size_t most_varied = 0;
  bool has_more_than_text = false;
  for (const Column& column : columns) {
    if (column.role == Role::Id || column.role == Role::Ignore) continue;
    most_varied = std::max(most_varied, variety(column));
    has_more_than_text |= traits_of(column.role).nature != Nature::Circumstance;
  }
  const auto is_wordy = [&](std::string_view cell) {
    return count_digits(cell) * 3 < cell.size() &&
           (!has_more_than_text || cell.size() >= kLongEnough);
  };
  Column* best = nullptr;
  for (Column& column : columns) {
    const bool is_open = column.role == Role::Text || (column.role == Role::OtherName &&
                                                       column.header.owner() < Owner::Relative);
    const bool fits = is_open && !column.is_fixed && !column.header.is_qualifier() &&
                      variety(column) * 2 > most_varied && column.sample.share(is_wordy) >= 0.5;
    if (fits && (best == nullptr || variety(column) > variety(*best))) best = &column;
  }
  if (best == nullptr) return;
  if (!has_role(columns, Role::BirthDate)) {
    best->role = Role::Name;
  } else if (best->sample.mostly(has_several_words) && best->sample.mostly(could_name_a_person)) {
    best->role = Role::FullName;
  }
}

}  // namespace reconciler::match
