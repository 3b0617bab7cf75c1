#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "reconciler/rdf/reader.hpp"

namespace reconciler::test {

inline rdf::Term ex(std::string_view name) {
  return rdf::Term::iri(fmt::format("http://example.org/{}", name));
}

template <class Items>
auto sorted(const Items& items) {
  std::vector<typename Items::value_type> list(items.begin(), items.end());
  std::sort(list.begin(), list.end());
  return list;
}

/// The quads of some TriG, which may use the default profile's prefixes and `:` for `ex`.
inline rdf::Quads trig(std::string_view text) {
  const std::string document = R"(
    @prefix : <http://example.org/> .
    @prefix adms: <http://www.w3.org/ns/adms#> .
    @prefix foaf: <http://xmlns.com/foaf/0.1/> .
    @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix person: <http://www.w3.org/ns/person#> .
    @prefix persoon: <http://data.vlaanderen.be/ns/persoon#> .
    @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
    @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
  )" + std::string(text);
  return rdf::read_all({document, rdf::Syntax::TriG, "test"});
}

}  // namespace reconciler::test
