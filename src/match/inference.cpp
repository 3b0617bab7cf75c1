#include "inference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "headers.hpp"
#include "reconciler/text/fold.hpp"
#include "tidy.hpp"
#include "words.hpp"

namespace reconciler::match {
namespace {

/// Fewer rows than this may all differ by accident.
constexpr size_t kRowsToTellUnique = 20;

/// Some of a column's real values, chosen by their content and so regardless of row order.
class ValueSample {
 public:
  explicit ValueSample(const Spellings& column) {
    constexpr size_t kWanted = 500;
    const size_t stride = column.texts.size() / kWanted + 1;
    for (size_t i = 1; i < column.texts.size(); ++i) {
      // A value is kept in proportion to its count, and then stands for those passed over.
      if (mix(hash_of(column.texts[i])) % stride >= column.counts[i]) continue;
      if (tidy(column.texts[i], Role::Text).empty()) continue;
      values_.emplace_back(table::trimmed(column.texts[i]),
                           std::max<size_t>(column.counts[i], stride));
    }
  }

  template <class Test>
  double share(Test test) const {
    size_t passed = 0, all = 0;
    for (const auto& [text, rows] : values_) {
      all += rows;
      if (test(text)) passed += rows;
    }
    return all == 0 ? 0 : static_cast<double>(passed) / static_cast<double>(all);
  }

  template <class Test>
  bool mostly(Test test) const {
    return share(test) >= 0.7;
  }

 private:
  std::vector<std::pair<std::string_view, size_t>> values_;
};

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

bool has_several_words(std::string_view value) { return Words(value).size() > 1; }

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
  if (sample.mostly(looks_like_phone)) return Role::Phone;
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
      return sample.mostly(looks_like_date) ? Role::BirthDate : Role::BirthDay;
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

/// An id that its header does not give away: a code that every record has and no two share.
bool could_be_id(const Records& records, const Spellings& column, const ColumnRole& inferred) {
  const bool named_so = text::fold_letters(inferred.column).ends_with("id");
  const bool open = inferred.role == Role::Text || (inferred.role == Role::Phone && named_so);
  return open && (named_so || records.size() >= kRowsToTellUnique) &&
         column.texts.size() == records.size() + 1 && ValueSample(column).mostly(looks_like_code);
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
    if (!is_among(text::fold_letters(roles[i].column), "name naam nom nombre")) continue;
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

}  // namespace

std::vector<ColumnRole> infer_roles(const Records& records, std::span<const Spellings> columns,
                                    std::span<const ColumnRole> overrides,
                                    const Nicknames& nicknames, const Workers& workers) {
  std::vector<ColumnRole> roles;
  roles.resize(columns.size());
  workers.each("inferring roles", columns.size(), [&](size_t i) {
    const std::string& name = records.columns()[i];
    roles[i] = {name, role_of_column(name, ValueSample(columns[i]), nicknames)};
    if (could_be_id(records, columns[i], roles[i])) roles[i].role = Role::Id;
  });
  settle_bare_names(roles, columns);
  find_given_names(roles, columns);
  // Among people, any other name is a relative's or an employer's, or one that we failed to place.
  const auto is_person = [](const ColumnRole& entry) {
    return entry.role == Role::GivenName || entry.role == Role::FullName;
  };
  for (ColumnRole& entry : roles) {
    if (entry.role == Role::Name && std::ranges::any_of(roles, is_person)) entry.role = Role::Text;
  }

  std::vector<size_t> named;
  for (const auto& [column, role] : overrides) {
    const auto index = records.find(column);
    if (!index) continue;
    roles[*index].role = role;
    named.push_back(*index);
  }
  settle_ids(roles, columns, named);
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
