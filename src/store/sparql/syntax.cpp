#include "syntax.hpp"

#include <algorithm>
#include <cctype>

#include "reconciler/base/error.hpp"
#include "results.hpp"

namespace reconciler::store {
namespace {

void append_string(std::string& out, std::string_view text) {
  constexpr std::string_view kSpecial = "\t\b\n\r\f\\\"";
  constexpr std::string_view kEscapes = "tbnrf\\\"";
  out += '"';
  for (const char byte : text) {
    const size_t special = kSpecial.find(byte);
    if (special != std::string_view::npos) out += '\\';
    out += special == std::string_view::npos ? byte : kEscapes[special];
  }
  out += '"';
}

bool has_writable_annotation(const rdf::Term& term) {
  const std::string_view text = term.annotation();
  if (term.kind() == rdf::Term::Kind::Typed) {
    return std::none_of(text.begin(), text.end(), rdf::is_forbidden_in_iri);
  }
  return std::all_of(text.begin(), text.end(),
                     [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '-'; });
}

void append_literal(std::string& out, const rdf::Term& literal) {
  if (!has_writable_annotation(literal)) {
    throw Error(Fault::Store, "A literal has a datatype or language that SPARQL cannot write");
  }
  append_string(out, literal.value());
  if (literal.kind() == rdf::Term::Kind::Tagged) out.append("@").append(literal.annotation());
  if (literal.kind() == rdf::Term::Kind::Typed)
    out.append("^^<").append(literal.annotation()) += '>';
}

}  // namespace

bool is_writable(const rdf::Term& term) { return !term.is_iri() || term.needs_no_escapes(); }

void append_sparql(std::string& out, const rdf::Term& term) {
  const std::string_view value = term.value();
  if (term.is_literal()) return append_literal(out, term);
  if (term.is_blank() && (!value.starts_with(kNodeIdScheme) ||
                          std::any_of(value.begin(), value.end(), rdf::is_forbidden_in_iri))) {
    throw Error(Fault::Store,
                "A blank node is involved, and this store has no name to reach it by");
  }
  if (is_writable(term)) {
    out.append("<").append(value) += '>';
  } else {
    out.append("IRI(").append(sparql_string(value)) += ')';
  }
}

std::string sparql(const rdf::Term& term) {
  std::string text;
  append_sparql(text, term);
  return text;
}

std::string sparql_string(std::string_view text) {
  std::string quoted;
  append_string(quoted, text);
  return quoted;
}

std::string restricted(std::string_view variable, std::span<const rdf::Term> terms,
                       std::string_view pattern) {
  // Virtuoso finds nothing for a blank node that is alone in a list, unless it is an expression.
  if (terms.size() == 1 && terms.front().is_blank()) {
    sparql(terms.front());  // Throws if the store has no name for it.
    return fmt::format("{{ {} FILTER({} IN (IRI({}))) }}", pattern, variable,
                       sparql_string(terms.front().value()));
  }
  const bool as_values = std::all_of(terms.begin(), terms.end(), is_writable);
  std::string list;
  for (const rdf::Term& term : terms) {
    if (!list.empty()) list += as_values ? " " : ", ";
    append_sparql(list, term);
  }
  return as_values ? fmt::format("{{ VALUES {} {{ {} }} {} }}", variable, list, pattern)
                   : fmt::format("{{ {} FILTER({} IN ({})) }}", pattern, variable, list);
}

}  // namespace reconciler::store
