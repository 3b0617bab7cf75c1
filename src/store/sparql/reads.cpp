#include "reads.hpp"

#include <fmt/format.h>

#include "reconciler/rdf/vocabulary.hpp"
#include "syntax.hpp"
#include "whole.hpp"

namespace reconciler::store {
namespace {

constexpr std::string_view kAnyQuad = "GRAPH ?g { ?s ?p ?o }";

/// Reads the fragile literals of these subjects through STR, which is exact where results are not.
void add_exact_literals(SparqlClient& client, const rdf::Terms& subjects, rdf::QuadSet& quads) {
  const auto pattern = [](std::span<const rdf::Term> terms) {
    return restricted("?s", terms,
                      fmt::format("{} BIND(STR(?o) AS ?text) FILTER(isLiteral(?o))", kAnyQuad));
  };
  const Rows rows = select_whole(client, {"s", "p", "o", "g", "text"}, subjects, pattern);
  for (size_t index = 0; index < rows.size(); ++index) {
    const auto row = rows[index];
    if (!rdf::is_fragile(row[2])) continue;
    const auto exact = rdf::Term::make(rdf::Term::Kind::Typed, row[4].value(), row[2].annotation());
    quads.insert({row[0], row[1], exact, row[3]});
  }
}

}  // namespace

rdf::QuadSet read_quads(SparqlClient& client, const rdf::Terms& resources, Position position) {
  const auto pattern = [&](std::span<const rdf::Term> terms) {
    std::string text = restricted("?s", terms, kAnyQuad);
    if (position == Position::SubjectOrObject)
      text += " UNION " + restricted("?o", terms, kAnyQuad);
    return text;
  };
  Rows rows = select_whole(client, {"s", "p", "o", "g"}, resources, pattern);
  rdf::QuadSet quads(rows.size());
  rdf::Terms with_fragile_values;
  for (auto cell = rows.cells.begin(); cell != rows.cells.end(); cell += 4) {
    if (rdf::is_fragile(cell[2])) {
      with_fragile_values.push_back(cell[0]);
    } else {
      quads.insert(
          {std::move(cell[0]), std::move(cell[1]), std::move(cell[2]), std::move(cell[3])});
    }
  }
  merge::sort_unique(with_fragile_values);
  add_exact_literals(client, with_fragile_values, quads);
  return quads;
}

rdf::QuadSet read_subjects_of(SparqlClient& client, const rdf::Quads& quads) {
  rdf::TermSet seen;
  rdf::Terms subjects;
  for (const rdf::Quad& quad : quads) {
    if (seen.insert(quad.subject).second) subjects.push_back(quad.subject);
  }
  return read_quads(client, subjects, Position::Subject);
}

rdf::Quads SparqlStore::mentioning(const rdf::Terms& resources) {
  const rdf::QuadSet quads = read_quads(*client_, resources, Position::SubjectOrObject);
  return {quads.begin(), quads.end()};
}

rdf::QuadSet SparqlStore::present(const rdf::Quads& quads) {
  const rdf::QuadSet stored = read_subjects_of(*client_, quads);
  // Virtuoso 7.2.5 holds a date with and without "Z" as one value, and may give back either.
  const auto holds_as_other_date = [&](rdf::Quad quad) {
    if (quad.object.annotation() != rdf::kXsdDate) return false;
    std::string text(quad.object.value());
    text = text.ends_with('Z') ? text.substr(0, text.size() - 1) : text + 'Z';
    quad.object = rdf::Term::make(rdf::Term::Kind::Typed, text, rdf::kXsdDate);
    return stored.contains(quad);
  };
  rdf::QuadSet found;
  for (const rdf::Quad& quad : quads) {
    if (stored.contains(quad) || holds_as_other_date(quad)) found.insert(quad);
  }
  return found;
}

rdf::Terms SparqlStore::aliases_in_use() {
  const std::string pattern = fmt::format(
      "{{ SELECT DISTINCT ?alias WHERE {{ GRAPH ?a {{ ?alias {0} ?successor }} "
      "{{ GRAPH ?g {{ ?alias ?p ?o }} FILTER(?p != {0}) }} UNION {{ GRAPH ?g {{ ?s ?p ?alias }} }} "
      "}} }}",
      sparql(rdf::kSameAs));
  return select_whole(*client_, {"alias"}, pattern).cells;
}

}  // namespace reconciler::store
