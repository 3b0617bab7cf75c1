#include "reads.hpp"

#include <fmt/ranges.h>

#include <map>

#include "reconciler/rdf/vocabulary.hpp"
#include "syntax.hpp"
#include "whole.hpp"

namespace reconciler::store {
namespace {

constexpr std::string_view kAnyQuad = "GRAPH ?g { ?s ?p ?o }";

/// Reads the fragile literals of these subjects through STR, which is exact where results are not.
void add_exact_literals(SparqlClient& client, const rdf::Terms& subjects, rdf::QuadSet& quads) {
  const auto pattern = [](std::span<const rdf::Term> terms) {
    return restricted("?s", terms, fmt::format("{} BIND(STR(?o) AS ?text)", kAnyQuad));
  };
  const Rows rows = select_whole(client, {"s", "p", "o", "g", "text"}, subjects, pattern);
  for (size_t index = 0; index < rows.size(); ++index) {
    const auto row = rows[index];
    if (!rdf::is_fragile(row[2])) continue;
    const auto exact = rdf::Term::make(row[2].kind(), row[4].value(), row[2].annotation());
    quads.insert({row[0], row[1], exact, row[3]});
  }
}

/// `pattern` binds ?s, ?p, ?o and ?g.
rdf::QuadSet read_quads(SparqlClient& client, const rdf::Terms& resources,
                        const PatternFor& pattern) {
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

/// Asks for each subject's one predicate where it has one, since every row costs the store time.
std::string by_predicate(std::span<const rdf::Term> subjects,
                         const rdf::TermMap<rdf::Term>& only_predicates,
                         const std::string& any_quad) {
  constexpr size_t kMostBranches = 8;
  std::map<rdf::Term, rdf::Terms> branches;
  for (const rdf::Term& subject : subjects) {
    const rdf::Term& only = only_predicates.at(subject);
    const bool has_branch =
        is_writable(only) && (branches.size() < kMostBranches || branches.contains(only));
    branches[has_branch ? only : rdf::Term()].push_back(subject);
  }
  std::vector<std::string> patterns;
  patterns.reserve(branches.size());
  for (const auto& [predicate, terms] : branches) {
    patterns.push_back(restricted(
        "?s", terms,
        predicate ? fmt::format("GRAPH ?g {{ ?s {0} ?o }} BIND({0} AS ?p)", sparql(predicate))
                  : any_quad));
  }
  return fmt::format("{}", fmt::join(patterns, " UNION "));
}

/// The pattern for any quad, limited to the graphs of these where listing them pays.
std::string in_graphs_of(const rdf::Quads& quads) {
  constexpr size_t kQuadsPerListedGraph = 15;
  constexpr size_t kMostListedGraphs = 200;
  rdf::TermSet graphs;
  for (const rdf::Quad& quad : quads) graphs.insert(quad.graph);
  std::vector<std::string> names;
  for (const rdf::Term& graph : graphs) {
    if (graph.is_iri() && is_writable(graph)) names.push_back(sparql(graph));
  }
  const size_t most = std::min(quads.size() / kQuadsPerListedGraph, kMostListedGraphs);
  if (names.size() != graphs.size() || names.size() < 2 || names.size() > most)
    return std::string(kAnyQuad);
  return fmt::format("{} FILTER(?g IN ({}))", kAnyQuad, fmt::join(names, ", "));
}

}  // namespace

rdf::QuadSet read_alike(SparqlClient& client, const rdf::Quads& quads) {
  rdf::TermMap<rdf::Term> only_predicates;
  rdf::Terms subjects;
  for (const rdf::Quad& quad : quads) {
    const auto [only, is_new] = only_predicates.try_emplace(quad.subject, quad.predicate);
    if (is_new) subjects.push_back(quad.subject);
    if (only->second != quad.predicate) only->second = {};
  }
  const std::string any_quad = in_graphs_of(quads);
  return read_quads(client, subjects,
                    [&](auto terms) { return by_predicate(terms, only_predicates, any_quad); });
}

rdf::Quads SparqlStore::mentioning(const rdf::Terms& resources) {
  const rdf::QuadSet quads = read_quads(*client_, resources, [](auto terms) {
    return restricted("?s", terms, kAnyQuad) + " UNION " + restricted("?o", terms, kAnyQuad);
  });
  return {quads.begin(), quads.end()};
}

rdf::QuadSet SparqlStore::present(const rdf::Quads& quads) {
  const rdf::QuadSet stored = read_alike(*client_, quads);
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
