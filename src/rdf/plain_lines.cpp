#include "plain_lines.hpp"

#include <serd/serd.h>

namespace reconciler::rdf {

std::optional<Quad> PlainLines::read(std::string_view line) {
  rest_ = line;
  Quad quad;
  for (Term* term : {&quad.subject, &quad.predicate, &quad.object, &quad.graph}) {
    if (term == &quad.graph && rest_.starts_with('.')) break;
    *term = term == &quad.object && rest_.starts_with('"') ? take_literal() : take_iri();
    if (!*term || !take(" ")) return std::nullopt;
  }
  if (rest_ != ".\n" && rest_ != ".\r\n") return std::nullopt;
  return quad;
}

bool PlainLines::take(std::string_view text) {
  if (!rest_.starts_with(text)) return false;
  rest_.remove_prefix(text.size());
  return true;
}

Term PlainLines::take_iri() {
  if (!take("<")) return {};
  const std::string_view iri = rest_.substr(0, rest_.find('>'));
  rest_.remove_prefix(iri.size());
  // serd looks no further than the bracket, which cannot be part of a scheme.
  if (!take(">") || !serd_uri_string_has_scheme(reinterpret_cast<const uint8_t*>(iri.data()))) {
    return {};
  }
  return unescaped(Term::Kind::Iri, iri);
}

Term PlainLines::take_literal() {
  take("\"");
  const std::string_view value = rest_.substr(0, rest_.find('"'));
  rest_.remove_prefix(value.size());
  if (!take("\"")) return {};
  if (take("^^")) {
    const Term datatype = take_iri();
    return datatype ? unescaped(Term::Kind::Typed, value, datatype.value()) : Term();
  }
  if (!take("@")) return unescaped(Term::Kind::Plain, value);
  const std::string_view language =
      rest_.substr(0, rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
  rest_.remove_prefix(language.size());
  return language.empty() ? Term() : unescaped(Term::Kind::Tagged, value, language);
}

Term PlainLines::unescaped(Term::Kind kind, std::string_view value, std::string_view annotation) {
  const Term& term = terms_.make(kind, value, annotation);
  return term.needs_no_escapes() && term.is_utf8() ? term : Term();
}

}  // namespace reconciler::rdf
