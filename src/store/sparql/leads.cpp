#include <fmt/format.h>

#include "graphs.hpp"
#include "syntax.hpp"
#include "whole.hpp"

namespace reconciler::store {

rdf::Terms SparqlStore::with_several(const rdf::Terms& predicates) {
  const AnyGraph in(*client_);
  std::vector<rdf::Terms> found(predicates.size());
  client_->in_parallel(predicates.size(), [&](size_t index) {
    const std::string values = in("?g", fmt::format("?s {} ?o", sparql(predicates[index])));
    found[index] =
        select_whole(
            *client_, {"s"},
            fmt::format("{{ SELECT ?s WHERE {{ {} }} GROUP BY ?s ?g HAVING (COUNT(*) > 1) }}",
                        values))
            .cells;
  });
  rdf::Terms subjects;
  for (const rdf::Terms& some : found) subjects.insert(subjects.end(), some.begin(), some.end());
  return subjects;
}

rdf::Terms SparqlStore::sharing(const rdf::Term& first, const rdf::Term& second) {
  const AnyGraph in(*client_);
  const auto has_both = [&](std::string_view graph, std::string_view subject) {
    return in(graph, fmt::format("{} {} ?a ; {} ?b", subject, sparql(first), sparql(second)));
  };
  return select_whole(*client_, {"s"},
                      fmt::format("{{ SELECT DISTINCT ?s WHERE {{ {}{}FILTER(?s != ?other) }} }}",
                                  has_both("?g", "?s"), has_both("?h", "?other")))
      .cells;
}

}  // namespace reconciler::store
