#include "reconciler/rdf/change.hpp"

#include <charconv>

#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::rdf {

Quads Change::removals() const {
  Quads all = remove;
  all.insert(all.end(), remove_last.begin(), remove_last.end());
  return all;
}

bool is_fragile(const Term& term) {
  // Virtuoso shows an rdf:XMLLiteral as a plain literal.
  if (term.kind() == Term::Kind::Plain) return term.value().find('<') != std::string_view::npos;
  if (term.kind() != Term::Kind::Typed) return false;
  if (!term.annotation().starts_with(kXsd)) return true;
  const std::string_view type = term.annotation().substr(kXsd.size());
  const std::string_view text = term.value();
  // Virtuoso loads ill-typed and oversized values from a file, but refuses them in SPARQL.
  if (type == "boolean") return text != "true" && text != "false" && text != "1" && text != "0";
  if (type == "integer" || type == "int" || type == "long") {
    int64_t number = 0;
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
    return problem != std::errc() || end != text.end();
  }
  return type != "string" && type != "date" && type != "dateTime" && type != "anyURI";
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
