#include "graphs.hpp"

#include <fmt/ranges.h>

#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "syntax.hpp"
#include "whole.hpp"

namespace reconciler::store {
namespace {

std::string listed(const rdf::Terms& terms) {
  std::vector<std::string> texts;
  for (const rdf::Term& term : terms) texts.push_back(sparql(term));
  return fmt::to_string(fmt::join(texts, ", "));
}

std::string has_type(const AnyGraph& in, std::string_view resource, const rdf::Term& type) {
  return in(fmt::format("{}_typed", resource), fmt::format("{} a {}", resource, sparql(type)));
}

std::string name_test(std::string_view graph, std::string_view pattern) {
  if (pattern.starts_with('*')) {
    return fmt::format("!STRENDS(STR({}), {})", graph, sparql_string(pattern.substr(1)));
  }
  if (!pattern.ends_with('*')) return fmt::format("STR({}) != {}", graph, sparql_string(pattern));
  pattern.remove_suffix(1);
  return fmt::format("!STRSTARTS(STR({}), {})", graph, sparql_string(pattern));
}

/// Most stores show named graphs in the default one. Taking that for a graph of its own would copy
/// their values into it, so it must have what no named graph has, and lack what one of them has.
void probe_default_graph(SparqlClient& client) {
  using enum SparqlClient::DefaultGraph;
  constexpr std::string_view kOnlyInDefault =
      "SELECT ?own WHERE { { SELECT ?s ?own WHERE { ?s ?own ?o } LIMIT 100 } "
      "FILTER NOT EXISTS { GRAPH ?g { ?s ?own ?o } } } LIMIT 1";
  constexpr std::string_view kOnlyInNamed =
      "SELECT ?p WHERE { { SELECT ?s ?p WHERE { GRAPH ?g { ?s ?p ?o } } LIMIT 100 } "
      "FILTER NOT EXISTS { ?s ?p ?o } } LIMIT 1";
  const Rows rows = client.select(
      fmt::format("SELECT ?default ?named ?own WHERE {{ "
                  "{{ SELECT ?default WHERE {{ ?s ?default ?o }} LIMIT 1 }} UNION "
                  "{{ SELECT ?named WHERE {{ GRAPH ?g {{ ?s ?named ?o }} }} LIMIT 1 }} UNION "
                  "{{ {} }} }}",
                  kOnlyInDefault),
      {"default", "named", "own"});
  const auto is_bound = [&](size_t column) {
    for (size_t row = 0; row < rows.size(); ++row) {
      if (rows[row][column]) return true;
    }
    return false;
  };
  const bool has_named = is_bound(1);
  if (!is_bound(0)) {
    if (has_named) client.next_probe = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    return;
  }
  const bool is_own =
      is_bound(2) && (!has_named || client.select(std::string(kOnlyInNamed), {"p"}).size() > 0);
  client.default_graph = is_own ? Own : OfNamedOnes;
}

}  // namespace

AnyGraph::AnyGraph(SparqlClient& client) {
  using enum SparqlClient::DefaultGraph;
  if (client.default_graph == Unknown &&
      client.next_probe.load() <= std::chrono::steady_clock::now())
    probe_default_graph(client);
  includes_default_ = client.default_graph == Own;
}

std::string AnyGraph::operator()(std::string_view graph, std::string_view triples,
                                 std::string_view filters) const {
  std::string named = fmt::format("GRAPH {} {{ {} }} {}", graph, triples, filters);
  return includes_default_ ? fmt::format("{{ {{ {}}} UNION {{ {} }} }} ", named, triples) : named;
}

GraphFilter::GraphFilter(const merge::Profile& profile, const rdf::Terms& excluded) {
  // A store compares IRIs more quickly than their texts, but a proxy is slow to read a long list.
  constexpr size_t kMostNamed = 20;
  for (const rdf::Term& graph : excluded) {
    if (profile.excluded.match(graph)) {
      named_.push_back(graph);
    } else {
      types_ = profile.excluded_types;
    }
  }
  if (named_.size() <= kMostNamed && std::ranges::all_of(named_, &rdf::Term::is_iri)) return;
  for (const std::string& pattern : profile.excluded.patterns) {
    const merge::GraphPatterns one{{pattern}};
    if (std::ranges::any_of(named_, [&](const rdf::Term& it) { return one.match(it); })) {
      patterns_.push_back(pattern);
    }
  }
  named_.clear();
}

std::string GraphFilter::on(const AnyGraph& in, std::string_view graph) const {
  std::string text;
  if (!named_.empty()) text = fmt::format("FILTER({} NOT IN ({})) ", graph, listed(named_));
  for (const std::string& pattern : patterns_)
    text += fmt::format("FILTER({}) ", name_test(graph, pattern));
  for (const rdf::Term& type : types_)
    text += fmt::format("FILTER NOT EXISTS {{ {} }} ", has_type(in, graph, type));
  return text;
}

TypedResources SparqlStore::typed_among(const rdf::Terms& resources, const rdf::Terms& types) {
  // Most stores have few of a type or none, and asking for them all takes a much shorter query.
  constexpr size_t kFew = 100;
  TypedResources typed{.are_all = true};
  for (const rdf::Term& type : types) {
    const std::string pattern = has_type(AnyGraph(*client_), "?s", type);
    Rows rows = select_whole(*client_, {"s"},
                             fmt::format("{{ SELECT ?s WHERE {{ {} }} LIMIT {} }}", pattern, kFew));
    if (rows.size() == kFew) {
      typed.are_all = false;
      rows = select_whole(*client_, {"s"}, resources,
                          [&](auto terms) { return restricted("?s", terms, pattern); });
    }
    typed.resources.insert(typed.resources.end(), rows.cells.begin(), rows.cells.end());
  }
  return typed;
}

rdf::Terms SparqlStore::aliases_in_use(const merge::Profile& profile) {
  const merge::Epitaph epitaph(profile);
  const AnyGraph in(*client_);
  const Rows rows = select_whole(
      *client_, {"alias", "g"},
      fmt::format("{{ SELECT DISTINCT ?alias ?g WHERE {{ {}{{ {}FILTER(?p NOT IN ({})) "
                  "FILTER(?p != {} || ?o NOT IN ({})) }} UNION {{ {}}} }} }}",
                  in("?a", fmt::format("?alias {} ?successor", sparql(rdf::kSameAs))),
                  in("?g", "?alias ?p ?o"), listed(epitaph.predicates), sparql(rdf::kType),
                  listed(epitaph.objects), in("?g", "?s ?p ?alias")));
  rdf::TermSet graphs;
  for (size_t index = 0; index < rows.size(); ++index) graphs.insert(rows[index][1]);
  const rdf::TermSet excluded = excluded_among(profile, {graphs.begin(), graphs.end()}).graphs;
  rdf::Terms aliases;
  for (size_t index = 0; index < rows.size(); ++index) {
    if (!excluded.contains(rows[index][1])) aliases.push_back(rows[index][0]);
  }
  return aliases;
}

}  // namespace reconciler::store
