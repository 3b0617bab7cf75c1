#include <fmt/ranges.h>

#include <charconv>

#include "graphs.hpp"
#include "reconciler/base/percent.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "syntax.hpp"
#include "whole.hpp"

namespace reconciler::store {
namespace {

using KeyedPersons = std::vector<merge::KeyedPerson>;

/// Writes the patterns that lead from a person to a key.
struct KeyPath {
  const merge::Profile& profile;
  AnyGraph in;
  GraphFilter filter = {};

  std::string step(std::string_view graph, std::string_view subject, const rdf::Term& predicate,
                   std::string_view object) const {
    return in(graph, fmt::format("{} {} {}", subject, sparql(predicate), object),
              filter.on(in, graph));
  }
  /// With ?person as the subject of step `first`. The key's own step comes first.
  std::string has_key(size_t first = 0) const {
    std::string pattern;
    std::string object = "?key";
    for (size_t place = profile.key_path.size(); place-- > first;) {
      std::string subject = place == first ? "?person" : fmt::format("?node{}", place);
      pattern += step(fmt::format("?g{}", place), subject, profile.key_path[place], object);
      object = std::move(subject);
    }
    return pattern;
  }
  std::string is_person() const { return step("?g", "?person", rdf::kType, sparql(profile.type)); }
  std::string person_with_key() const { return has_key() + is_person(); }
};

/// A merged person has the type, link and key in many graphs, whose combinations are of no
/// interest.
std::string each_pair_once(const std::string& pattern) {
  return fmt::format("{{ SELECT DISTINCT ?person ?key WHERE {{ {} }} }}", pattern);
}

KeyedPersons keyed_persons(const merge::KeyScheme& scheme, const Rows& rows) {
  KeyedPersons persons;
  for (size_t index = 0; index < rows.size(); ++index) {
    const auto row = rows[index];
    if (scheme.may_spell_key(row[1])) persons.push_back({std::string(row[1].value()), row[0]});
  }
  return persons;
}

size_t number_in(const rdf::Term& literal) {
  size_t number = 0;
  std::from_chars(literal.value().begin(), literal.value().end(), number);
  return number;
}

/// The graphs in which some steps of the path occur.
struct GraphSurvey {
  rdf::Terms left_out;
  GraphFilter filter;       ///< Keeps those out.
  size_t most_matches = 0;  ///< Of any one step.
};

/// A filter costs time for every row, so a listing gets one only for what the store really has.
GraphSurvey survey_graphs(SparqlStore& store, SparqlClient& client, const merge::Profile& profile,
                          const std::vector<std::string>& triples) {
  std::vector<std::string> branches;
  branches.reserve(triples.size());
  for (const std::string& triple : triples) {
    branches.push_back(
        fmt::format("{{ {{ SELECT ?g (COUNT(*) AS ?count) WHERE {{ GRAPH ?g {{ {} }} }} GROUP BY "
                    "?g }} BIND({} AS ?step) }}",
                    triple, branches.size()));
  }
  const Rows rows =
      select_whole(client, {"g", "count", "step"}, fmt::to_string(fmt::join(branches, " UNION ")));
  GraphSurvey survey;
  rdf::Terms graphs;
  rdf::TermMap<size_t> matches;
  for (size_t index = 0; index < rows.size(); ++index) {
    if (!rows[index][0]) continue;  // Some stores count no rows as one group.
    graphs.push_back(rows[index][0]);
    survey.most_matches =
        std::max(survey.most_matches, matches[rows[index][2]] += number_in(rows[index][1]));
  }
  merge::sort_unique(graphs);
  const rdf::TermSet excluded = store.excluded_among(profile, graphs).graphs;
  std::erase_if(graphs, [&](const rdf::Term& graph) { return !excluded.contains(graph); });
  survey.left_out = std::move(graphs);
  survey.filter = GraphFilter(profile, survey.left_out);
  return survey;
}

std::string typed_triple(const merge::Profile& profile) {
  return fmt::format("?s {} {}", sparql(rdf::kType), sparql(profile.type));
}

size_t count_persons(SparqlClient& client, const KeyPath& path) {
  const Rows rows = select_whole(client, {"count"},
                                 fmt::format("{{ SELECT (COUNT(*) AS ?count) WHERE {{ {{ SELECT "
                                             "DISTINCT ?person WHERE {{ {} }} }} }} }}",
                                             path.is_person()));
  return rows.cells.empty() ? 0 : number_in(rows.cells.front());
}

void seek_clues(SparqlClient& client, const merge::Profile& profile, Listing& listing) {
  const auto some = [&](const std::string& variable, const std::string& pattern, int most) {
    return select_whole(client, {variable},
                        fmt::format("{{ SELECT DISTINCT ?{} WHERE {{ {} }} LIMIT {} }}", variable,
                                    pattern, most))
        .cells;
  };
  // Where the default graph is the union of all, it also has the persons that were left out.
  listing.is_in_default_graph =
      listing.left_out.empty() && !some("s", typed_triple(profile), 1).empty();
  if (profile.key_path.empty()) return;
  const AnyGraph in(client);
  listing.other_classes = some(
      "class",
      in("?g", fmt::format("?s {} ?o", sparql(profile.key_field()))) + in("?h", "?s a ?class"), 10);
}

/// Lists pairs in long rows, one for each start of a hash, which is quicker than a row each.
/// Gives nothing if the rows pass the store's cap, or if one holds fewer pairs than its count, as
/// where a person is a blank node.
std::optional<KeyedPersons> list_in_bundles(SparqlClient& client, const merge::KeyScheme& scheme,
                                            const std::string& pattern, int digits) {
  const std::string bundles = fmt::format(
      R"({{ SELECT (COUNT(*) AS ?count) (GROUP_CONCAT(?pair; SEPARATOR=" ") AS ?pairs) WHERE {{
        {} FILTER({})
        BIND(CONCAT(ENCODE_FOR_URI(STR(?person)), "=", ENCODE_FOR_URI(STR(?key))) AS ?pair)
        BIND(SUBSTR(MD5(STR(?person)), 1, {}) AS ?bundle) }} GROUP BY ?bundle }})",
      pattern, scheme.facts.takes_iris ? "!isBlank(?key)" : "isLiteral(?key)", digits);
  const auto whole = select_at_once(client, {"count", "pairs"}, bundles);
  if (!whole) return std::nullopt;  // Virtuoso cannot sort such long rows into pages.
  const Rows& rows = *whole;
  KeyedPersons persons;
  for (size_t index = 0; index < rows.size(); ++index) {
    size_t count = 0;
    for (std::string_view pairs = rows[index][1].value(); !pairs.empty(); ++count) {
      const std::string_view pair = pairs.substr(0, pairs.find(' '));
      pairs.remove_prefix(std::min(pair.size() + 1, pairs.size()));
      const size_t equals = pair.find('=');
      if (equals == std::string_view::npos) return std::nullopt;
      persons.push_back({percent_decode(pair.substr(equals + 1)),
                         resource_named(percent_decode(pair.substr(0, equals)))});
    }
    if (std::to_string(count) != rows[index][0].value()) return std::nullopt;
  }
  return persons;
}

/// Every ?person and ?key of `pattern`.
KeyedPersons list_pairs(SparqlClient& client, const merge::KeyScheme& scheme,
                        const std::string& pattern, size_t about_as_many) {
  // Virtuoso copies a whole bundle for each pair that it adds, so many pairs need more bundles.
  constexpr size_t kManyPairs = 100'000;
  for (int digits = about_as_many > kManyPairs ? 3 : 2; digits >= 2; --digits) {
    if (auto persons = list_in_bundles(client, scheme, pattern, digits)) return std::move(*persons);
  }
  return keyed_persons(scheme, select_whole(client, {"person", "key"}, pattern));
}

}  // namespace

rdf::Terms SparqlStore::list_persons(const merge::Profile& profile) {
  const GraphSurvey survey = survey_graphs(*this, *client_, profile, {typed_triple(profile)});
  const std::string typed = KeyPath{profile, AnyGraph(*client_), survey.filter}.is_person();
  rdf::Terms persons;
  for (auto& [no_key, person] :
       list_pairs(*client_, *profile.scheme, each_pair_once(typed + "BIND(\"\" AS ?key)"),
                  survey.most_matches))
    persons.push_back(std::move(person));
  return persons;
}

Listing SparqlStore::list_keys(const merge::Profile& profile) {
  std::vector<std::string> triples = {typed_triple(profile)};
  for (const rdf::Term& predicate : profile.key_path) {
    triples.push_back(fmt::format("?s {} ?o", sparql(predicate)));
  }
  GraphSurvey survey = survey_graphs(*this, *client_, profile, triples);
  const KeyPath path{profile, AnyGraph(*client_), survey.filter};
  Listing listing{.left_out = std::move(survey.left_out)};
  client_->in_parallel(2, [&](size_t part) {
    if (part == 0 && !profile.key_path.empty()) {
      listing.keys = list_pairs(*client_, *profile.scheme, each_pair_once(path.person_with_key()),
                                survey.most_matches);
    } else if (part == 1) {
      listing.persons = count_persons(*client_, path);
    }
  });
  if (listing.persons == 0) seek_clues(*client_, profile, listing);
  return listing;
}

KeyedPersons SparqlStore::find_keys(const merge::Profile& profile, const rdf::Terms& literals) {
  if (profile.key_path.empty() || literals.empty()) return {};
  const KeyPath path{profile, AnyGraph(*client_)};
  return keyed_persons(*profile.scheme,
                       select_whole(*client_, {"person", "key"}, literals, [&](auto terms) {
                         return each_pair_once(restricted("?key", terms, path.person_with_key()));
                       }));
}

KeyedPersons SparqlStore::keys_of(const merge::Profile& profile, const rdf::Terms& resources) {
  if (profile.key_path.empty() || resources.empty()) return {};
  const KeyPath path{profile, AnyGraph(*client_)};
  return keyed_persons(*profile.scheme,
                       select_whole(*client_, {"person", "key"}, resources, [&](auto terms) {
                         std::vector<std::string> branches;
                         for (size_t step = 0; step < profile.key_path.size(); ++step)
                           branches.push_back(restricted("?person", terms, path.has_key(step)));
                         return each_pair_once(fmt::to_string(fmt::join(branches, " UNION ")));
                       }));
}

}  // namespace reconciler::store
