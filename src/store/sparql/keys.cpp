#include <fmt/format.h>

#include <charconv>

#include "reconciler/base/percent.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "syntax.hpp"
#include "whole.hpp"

namespace reconciler::store {
namespace {

using KeyedPersons = std::vector<merge::KeyedPerson>;

/// A triple pattern in any graph that the profile does not exclude.
std::string in_graph(const merge::Profile& profile, std::string_view graph,
                     std::string_view subject, const rdf::Term& predicate,
                     std::string_view object) {
  std::string text =
      fmt::format("GRAPH {} {{ {} {} {} }} ", graph, subject, sparql(predicate), object);
  for (const std::string_view excluded : profile.excluded.patterns) {
    text += excluded.ends_with('*')
                ? fmt::format("FILTER(!STRSTARTS(STR({}), {})) ", graph,
                              sparql_string(excluded.substr(0, excluded.size() - 1)))
                : fmt::format("FILTER(STR({}) != {}) ", graph, sparql_string(excluded));
  }
  return text;
}

std::string carries_key(const merge::Profile& profile, std::string_view subject) {
  return in_graph(profile, "?g1", subject, profile.key_value, "?key");
}

std::string has_key(const merge::Profile& profile) {
  if (!profile.key_link) return carries_key(profile, "?person");
  return carries_key(profile, "?node") +
         in_graph(profile, "?g2", "?person", profile.key_link, "?node");
}

std::string is_person(const merge::Profile& profile) {
  return in_graph(profile, "?g3", "?person", rdf::kType, sparql(profile.type));
}

std::string person_with_key(const merge::Profile& profile) {
  return has_key(profile) + is_person(profile);
}

/// A merged person has the type, link and key in many graphs, whose combinations are of no
/// interest.
std::string each_pair_once(const std::string& pattern) {
  return fmt::format("{{ SELECT DISTINCT ?person ?key WHERE {{ {} }} }}", pattern);
}

KeyedPersons keyed_persons(const Rows& rows) {
  KeyedPersons persons;
  for (size_t index = 0; index < rows.size(); ++index) {
    const auto row = rows[index];
    if (row[1].is_literal()) persons.push_back({std::string(row[1].value()), row[0]});
  }
  return persons;
}

/// Virtuoso copies a whole bundle for each pair that it adds, so many pairs need more bundles.
int bundle_digits(SparqlClient& client, const std::string& about_as_many) {
  constexpr int64_t kManyPairs = 100'000;
  const Rows rows =
      select_whole(client, {"count"},
                   fmt::format("{{ SELECT (COUNT(*) AS ?count) WHERE {{ {} }} }}", about_as_many));
  const std::string_view text = rows.cells.empty() ? "" : rows.cells.front().value();
  int64_t count = 0;
  std::from_chars(text.begin(), text.end(), count);
  return count > kManyPairs ? 3 : 2;
}

/// Lists pairs in long rows, one for each start of a hash, which is quicker than a row each.
/// Gives nothing if the rows pass the store's cap, or if one holds fewer pairs than its count, as
/// where a person is a blank node.
std::optional<KeyedPersons> list_in_bundles(SparqlClient& client, const std::string& pattern,
                                            int digits) {
  const std::string bundles = fmt::format(
      R"({{ SELECT (COUNT(*) AS ?count) (GROUP_CONCAT(?pair; SEPARATOR=" ") AS ?pairs) WHERE {{
        {} FILTER(isLiteral(?key))
        BIND(CONCAT(ENCODE_FOR_URI(STR(?person)), "=", ENCODE_FOR_URI(STR(?key))) AS ?pair)
        BIND(SUBSTR(MD5(STR(?person)), 1, {}) AS ?bundle) }} GROUP BY ?bundle }})",
      pattern, digits);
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

/// Every ?person and ?key of `pattern`. `about_as_many` is a pattern that is quick to count.
KeyedPersons list_pairs(SparqlClient& client, const std::string& pattern,
                        const std::string& about_as_many) {
  for (int digits = bundle_digits(client, about_as_many); digits >= 2; --digits) {
    if (auto persons = list_in_bundles(client, pattern, digits)) return std::move(*persons);
  }
  return keyed_persons(select_whole(client, {"person", "key"}, pattern));
}

}  // namespace

rdf::Terms SparqlStore::list_persons(const merge::Profile& profile) {
  const std::string typed = is_person(profile);
  rdf::Terms persons;
  for (auto& [no_key, person] :
       list_pairs(*client_, each_pair_once(typed + "BIND(\"\" AS ?key)"), typed))
    persons.push_back(std::move(person));
  return persons;
}

KeyedPersons SparqlStore::list_keys(const merge::Profile& profile) {
  return list_pairs(*client_, each_pair_once(person_with_key(profile)),
                    carries_key(profile, "?node"));
}

KeyedPersons SparqlStore::find_keys(const merge::Profile& profile, const rdf::Terms& literals) {
  return keyed_persons(select_whole(*client_, {"person", "key"}, literals, [&](auto terms) {
    return each_pair_once(restricted("?key", terms, person_with_key(profile)));
  }));
}

KeyedPersons SparqlStore::keys_of(const merge::Profile& profile, const rdf::Terms& resources) {
  return keyed_persons(select_whole(*client_, {"person", "key"}, resources, [&](auto terms) {
    std::string pattern = restricted("?person", terms, has_key(profile));
    if (profile.key_link) {
      pattern += " UNION " + restricted("?person", terms, carries_key(profile, "?person"));
    }
    return each_pair_once(pattern);
  }));
}

}  // namespace reconciler::store
