#include "person_table.hpp"

#include <cctype>
#include <map>

namespace reconciler::service {
namespace {

constexpr std::string_view kKeyColumn = "key";

std::string_view local_name(const rdf::Term& iri) {
  return iri.value().substr(iri.value().find_last_of("/#:") + 1);
}

/// About as many digits as a national number has, unlike a staff number.
bool is_meant_as_rrn(std::string_view key) {
  const auto digits = std::ranges::count_if(key, [](char it) { return it >= '0' && it <= '9'; });
  return digits >= 10 && key.size() <= 12 && !std::isalpha(static_cast<unsigned char>(key[0]));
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
    if (merge::is_valid(key, profile_.check)) {
      person.has_several_keys = !person.valid_key.empty();
      if (person.valid_key.empty()) person.valid_key = key;
    } else if (is_meant_as_rrn(key)) {
      mistyped = key;
    }
  }
  person.has_mistyped_key = !mistyped.empty();

  rdf::Quads quads = snapshot.about(term);
  for (const rdf::Quad& link : snapshot.about(term)) {
    if (!merge::contains(profile_.node_links, link.predicate)) continue;
    std::ranges::copy(snapshot.about(link.object), std::back_inserter(quads));
  }
  std::vector<match::Cell> cells;
  for (const Column& column : columns_) {
    cells.push_back({column.name, usual_value(quads, column.predicates)});
  }
  cells.push_back({kKeyColumn, person.valid_key.empty() ? mistyped : person.valid_key});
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
