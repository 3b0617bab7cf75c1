#include "plain_lines.hpp"

#include <serd/serd.h>

namespace reconciler::rdf {
namespace {

Term if_unescaped(const Term& term) {
  return term.needs_no_escapes() && term.is_utf8() ? term : Term();
}

}  // namespace

std::optional<Quad> PlainLines::read(std::string_view line) {
  rest_ = line;
  const auto keep = [&](Term& place, Term taken) {
    place = std::move(taken);
    return place && take(' ');
  };
  Quad quad;
  const bool is_plain = keep(quad.subject, take_iri(subject_)) &&
                        keep(quad.predicate, take_iri()) &&
                        keep(quad.object, rest_.starts_with('"') ? take_literal() : take_iri()) &&
                        (rest_.starts_with('.') || keep(quad.graph, take_iri(graph_)));
  if (!is_plain || (rest_ != ".\n" && rest_ != ".\r\n")) return std::nullopt;
  return quad;
}

bool PlainLines::take(char byte) {
  if (!rest_.starts_with(byte)) return false;
  rest_.remove_prefix(1);
  return true;
}

Term PlainLines::take_iri() {
  if (!rest_.starts_with('<')) return {};
  const std::string_view encoded = rest_.substr(0, rest_.find('>'));
  rest_.remove_prefix(encoded.size());
  // serd looks no further than the bracket, which cannot be part of a scheme.
  if (!take('>') ||
      !serd_uri_string_has_scheme(reinterpret_cast<const uint8_t*>(encoded.data() + 1)))
    return {};
  return if_unescaped(terms_.decode(encoded));
}

Term PlainLines::take_iri(Term& last) {
  const std::string_view encoded = last.encoded();
  if (!last || !rest_.starts_with(encoded) || !rest_.substr(encoded.size()).starts_with('>'))
    return last = take_iri();
  rest_.remove_prefix(encoded.size() + 1);
  return last;
}

Term PlainLines::take_literal() {
  const std::string_view encoded = rest_.substr(0, rest_.find('"', 1));
  const std::string_view value = encoded.substr(1);
  rest_.remove_prefix(encoded.size());
  if (!take('"')) return {};
  if (take('^')) {
    const Term datatype = take('^') ? take_iri() : Term();
    return datatype ? if_unescaped(terms_.make(Term::Kind::Typed, value, datatype.value()))
                    : Term();
  }
  if (!take('@')) return if_unescaped(terms_.decode(encoded));
  const std::string_view language =
      rest_.substr(0, rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
  rest_.remove_prefix(language.size());
  return language.empty() ? Term() : if_unescaped(terms_.make(Term::Kind::Tagged, value, language));
}

}  // namespace reconciler::rdf
