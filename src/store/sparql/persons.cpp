#include <fmt/format.h>

#include "reconciler/rdf/vocabulary.hpp"
#include "syntax.hpp"
#include "whole.hpp"

namespace reconciler::store {

rdf::Terms SparqlStore::list_persons(const merge::Profile& profile) {
  const Rows rows = select_whole(*client_, {"person", "graph"},
                                 fmt::format("{{ GRAPH ?graph {{ ?person {} {} }} }}",
                                             sparql(rdf::kType), sparql(profile.type)));
  rdf::Terms persons;
  for (size_t index = 0; index < rows.size(); ++index) {
    if (!profile.excluded.match(rows[index][1])) persons.push_back(rows[index][0]);
  }
  return persons;
}

}  // namespace reconciler::store
