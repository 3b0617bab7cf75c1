#include "person_table.hpp"

#include <fmt/format.h>

#include <map>

namespace reconciler::service {
namespace {

constexpr std::string_view kKeyColumn = "key_ending";
constexpr size_t kRrnEnding = 5;

std::string_view local_name(const rdf::Term& iri) {
  return iri.value().substr(iri.value().find_last_of("/#:") + 1);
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

/// The value that most of the quads give for these predicates.
std::string_view usual_value(const rdf::Quads& quads, const rdf::Terms& predicates) {
  std::map<std::string_view, int> counts;
  for (const rdf::Quad& quad : quads) {
    if (!merge::contains(predicates, quad.predicate) || quad.object.is_blank()) continue;
    const std::string_view date = merge::date_in(quad.object);
    const std::string_view text = quad.object.is_iri() ? local_name(quad.object)
                                  : date.empty()       ? quad.object.value()
                                                       : date;
    if (!select::is_blank(text)) ++counts[text];
  }
  const auto most = std::ranges::max_element(counts, {}, [](const auto& it) { return it.second; });
  return most == counts.end() ? std::string_view() : most->first;
}

}  // namespace

PersonTable::PersonTable(const merge::Profile& profile)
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

void PersonTable::add(const merge::Snapshot& snapshot, const rdf::Term& term) {
  Person person{term, snapshot.keys_of(term)};
  std::string_view mistyped;
  for (const std::string& key : person.keys) {
    if (profile_.scheme->is_valid(key)) {
      person.has_several_keys = !person.valid_key.empty();
      if (person.valid_key.empty()) person.valid_key = key;
    } else if (is_meant_as_rrn(key)) {
      mistyped = key;
    }
  }
  person.has_mistyped_key = !mistyped.empty();
  const bool is_provisional = profile_.scheme == &merge::rrn_scheme() && !person.has_several_keys &&
                              merge::is_bis(person.valid_key);
  if (!person.valid_key.empty()) {
    person.standing = is_provisional ? Person::Standing::Provisional : Person::Standing::Settled;
  }

  rdf::Quads quads = snapshot.about(term);
  for (const rdf::Quad& link : snapshot.about(term)) {
    if (!merge::contains(profile_.node_links, link.predicate)) continue;
    std::ranges::copy(snapshot.about(link.object), std::back_inserter(quads));
  }
  // A national number starts with the birth date, which must not count twice.
  std::string_view key = person.valid_key.empty() ? mistyped : person.valid_key;
  std::string birth;
  if (profile_.scheme == &merge::rrn_scheme() && !key.empty()) {
    birth = birth_in(key);
    // The ending of a BIS number tells nothing about that of the number that replaces it.
    key.remove_prefix(key.size() - (is_provisional ? 0 : kRrnEnding));
  }
  std::vector<match::Cell> cells;
  for (const Column& column : columns_) {
    const std::string_view value = usual_value(quads, column.predicates);
    cells.push_back(
        {column.name, value.empty() && column.role == match::Role::BirthDate ? birth : value});
  }
  cells.push_back({kKeyColumn, key});
  records_.add(cells);
  persons_.push_back(std::move(person));
}

std::vector<match::ColumnRole> PersonTable::roles() const {
  std::vector<match::ColumnRole> roles = {{std::string(kKeyColumn), match::Role::Identifier}};
  for (const Column& column : columns_) {
    if (column.role) roles.push_back({column.name, *column.role});
  }
  return roles;
}

}  // namespace reconciler::service
