#include "person_columns.hpp"

#include <fmt/format.h>

#include <map>

namespace reconciler::service {
namespace {

constexpr std::string_view kKeyColumn = "key_ending";
constexpr size_t kRrnEnding = 5;

std::string_view local_name(const rdf::Term& iri) {
  return iri.value().substr(iri.value().find_last_of("/#:") + 1);
}

std::string_view compared_text(const rdf::Term& value) {
  const std::string_view date = merge::date_in(value);
  return value.is_iri() ? local_name(value) : date.empty() ? value.value() : date;
}

/// About as many digits as a national number has, unlike a staff number.
bool is_meant_as_rrn(std::string_view key) {
  return key.size() >= 10 && key.size() <= 12 &&
         key.substr(0, 6).find_first_not_of("0123456789") == std::string_view::npos;
}

/// The birth date that a national number starts with. It may not exist.
std::string birth_in(std::string_view key) {
  const auto digits = [&](size_t start) { return (key[start] - '0') * 10 + key[start + 1] - '0'; };
  // Only the check tells the century, so for a mistyped number it is a guess.
  const bool from_2000 = merge::is_rrn(key)
                             ? digits(9) != 97 - std::stoi(std::string(key.substr(0, 9))) % 97
                             : digits(0) < 20;
  // Those who are not in the register have 20 or 40 added to their month.
  return fmt::format("{}-{:02}-{:02}", (from_2000 ? 2000 : 1900) + digits(0), digits(2) % 20,
                     digits(4));
}

std::string_view usual_text(const Person& person, size_t column) {
  const auto value = std::ranges::find(person.values, column, &Person::Value::column);
  return value == person.values.end() ? std::string_view() : compared_text(value->term);
}

}  // namespace

PersonColumns::PersonColumns(const merge::Profile& profile)
    : profile_(profile),
      columns_{{"given_name", profile.guards.given_name, match::Role::GivenName},
               {"family_name", profile.guards.family_name, match::Role::FamilyName},
               {"birth_date", profile.guards.birth_date, match::Role::BirthDate},
               {"gender", profile.guards.gender, match::Role::Gender}} {
  for (const rdf::Terms* predicates : {&profile.fields, &profile.node_values}) {
    for (const rdf::Term& predicate : *predicates) {
      const auto has_it = [&](const Column& it) {
        return merge::contains(it.predicates, predicate);
      };
      if (std::ranges::any_of(columns_, has_it)) continue;
      auto column = std::ranges::find(columns_, local_name(predicate), &Column::name);
      if (column == columns_.end())
        column = columns_.insert(column, {std::string(local_name(predicate))});
      column->predicates.push_back(predicate);
    }
  }
}

std::vector<match::ColumnRole> PersonColumns::roles() const {
  std::vector<match::ColumnRole> roles = {{std::string(kKeyColumn), match::Role::Identifier}};
  for (const Column& column : columns_) {
    if (column.role) roles.push_back({column.name, *column.role});
  }
  return roles;
}

std::vector<Person::Value> PersonColumns::values_in(const rdf::Quads& quads) const {
  std::vector<Person::Value> values;
  for (size_t column = 0; column < columns_.size(); ++column) {
    std::map<std::string_view, int> counts;
    const auto first = std::ssize(values);
    for (const rdf::Quad& quad : quads) {
      if (!merge::contains(columns_[column].predicates, quad.predicate) || quad.object.is_blank())
        continue;
      const std::string_view text = compared_text(quad.object);
      if (!select::is_blank(text) && counts[text]++ == 0) values.push_back({column, quad.object});
    }
    std::ranges::sort(values.begin() + first, values.end(), {}, [&](const Person::Value& value) {
      const std::string_view text = compared_text(value.term);
      return std::pair(-counts[text], text);
    });
  }
  return values;
}

Person PersonColumns::with_keys(rdf::Term term, std::vector<std::string> keys) const {
  Person person{std::move(term), std::move(keys)};
  for (const std::string& key : person.keys) {
    if (profile_.scheme->is_valid(key)) {
      person.has_several_keys = !person.valid_key.empty();
      if (person.valid_key.empty()) person.valid_key = key;
    } else if (is_meant_as_rrn(key)) {
      person.has_mistyped_key = true;
    }
  }
  const bool is_provisional = profile_.scheme == &merge::rrn_scheme() && !person.has_several_keys &&
                              merge::is_bis(person.valid_key);
  if (!person.valid_key.empty()) {
    person.standing = is_provisional ? Person::Standing::Provisional : Person::Standing::Settled;
  }
  return person;
}

Person PersonColumns::read(const merge::Snapshot& snapshot, const rdf::Term& term) const {
  rdf::Quads quads = snapshot.about(term);
  for (const rdf::Quad& link : snapshot.about(term)) {
    if (!merge::contains(profile_.node_links, link.predicate)) continue;
    std::ranges::copy(snapshot.about(link.object), std::back_inserter(quads));
  }
  Person person = with_keys(term, snapshot.keys_of(term));
  person.values = values_in(quads);
  return person;
}

Person PersonColumns::read(const merge::Plan& plan, const rdf::Term& member) const {
  rdf::Terms subjects = {member};
  for (const rdf::Quad& link : plan.records) {
    if (link.subject == member && merge::contains(profile_.node_links, link.predicate))
      subjects.push_back(link.object);
  }
  rdf::Quads quads;
  std::ranges::copy_if(plan.records, std::back_inserter(quads),
                       [&](const rdf::Quad& it) { return merge::contains(subjects, it.subject); });
  return {.term = member, .values = values_in(quads)};
}

void PersonColumns::add_row(const Person& person, match::Records& records) const {
  std::string_view key = person.valid_key;
  for (const std::string& other : person.keys) {
    if (person.valid_key.empty() && is_meant_as_rrn(other)) key = other;
  }
  // A national number starts with the birth date, which must not count twice.
  std::string birth;
  if (profile_.scheme == &merge::rrn_scheme() && !key.empty()) {
    birth = birth_in(key);
    // The ending of a BIS number tells nothing about that of the number that replaces it.
    const bool is_provisional = person.standing == Person::Standing::Provisional;
    key.remove_prefix(key.size() - (is_provisional ? 0 : kRrnEnding));
  }
  std::vector<match::Cell> cells;
  for (const Column& column : columns_) {
    const std::string_view value = usual_text(person, cells.size());
    cells.push_back(
        {column.name, value.empty() && column.role == match::Role::BirthDate ? birth : value});
  }
  cells.push_back({kKeyColumn, key});
  records.add(cells);
}

std::string_view PersonColumns::text_of(const Person::Value& value) const {
  const bool is_link = value.term.is_iri() && !columns_[value.column].role;
  return is_link ? value.term.value() : compared_text(value.term);
}

std::string PersonColumns::name_of(const Person& person) const {
  const std::string_view given = usual_text(person, 0), family = usual_text(person, 1);
  if (!given.empty() && !family.empty()) return fmt::format("{} {}", given, family);
  if (!given.empty() || !family.empty()) return std::string(given.empty() ? family : given);
  for (const Person::Value& value : person.values) {
    if (!columns_[value.column].role && value.term.is_literal()) return value.term.name();
  }
  return person.term.name();
}

std::vector<std::string> PersonColumns::searched_texts(const Person& person) const {
  std::vector<std::string> texts = person.keys;
  for (const Person::Value& value : person.values) {
    if (value.term.is_literal()) texts.emplace_back(text_of(value));
  }
  return texts;
}

}  // namespace reconciler::service
