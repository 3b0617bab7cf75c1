#include "reconciler/rdf/change.hpp"

#include <algorithm>
#include <array>

#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::rdf {

Quads Change::removals() const {
  Quads all = remove;
  all.insert(all.end(), remove_last.begin(), remove_last.end());
  return all;
}

bool is_fragile(const Term& term) {
  if (term.kind() != Term::Kind::Typed) return false;
  static constexpr std::array<std::string_view, 8> kRobust = {
      "string", "date", "dateTime", "boolean", "integer", "int", "long", "anyURI"};
  const std::string_view datatype = term.annotation();
  return !datatype.starts_with(kXsd) ||
         std::count(kRobust.begin(), kRobust.end(), datatype.substr(kXsd.size())) == 0;
}

std::vector<Move> trace_moves(const Quads& additions, const Quads& sources) {
  TermMap<const Quad*> holding;
  for (const Quad& source : sources) {
    if (!is_fragile(source.object)) continue;
    const Quad*& first = holding[source.object];
    if (first == nullptr || source < *first) first = &source;
  }
  std::vector<Move> moves;
  for (const Quad& addition : additions) {
    const auto source = holding.find(addition.object);
    if (source != holding.end()) moves.push_back({*source->second, addition});
  }
  return moves;
}

}  // namespace reconciler::rdf
