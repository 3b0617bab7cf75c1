#include "reconciler/rdf/quad.hpp"

#include <fmt/format.h>

#include <ostream>

namespace reconciler::rdf {
namespace {

void append_code(std::string& out, unsigned char byte) { out += fmt::format("\\u{:04X}", byte); }

void append_escaped_iri(std::string& out, std::string_view iri) {
  for (const char byte : iri) {
    if (is_forbidden_in_iri(byte)) {
      append_code(out, byte);
    } else {
      out += byte;
    }
  }
}

void append_escaped_literal(std::string& out, std::string_view text) {
  constexpr std::string_view kSpecial = "\"\\\n\r\t";
  constexpr std::string_view kEscapes = "\"\\nrt";
  for (const char byte : text) {
    if (const size_t special = kSpecial.find(byte); special != std::string_view::npos) {
      out += {'\\', kEscapes[special]};
    } else if (static_cast<unsigned char>(byte) < ' ') {
      append_code(out, byte);
    } else {
      out += byte;
    }
  }
}

}  // namespace

void append_text(std::string& out, const Term& term) {
  if (!term) return;
  if (term.is_blank()) {
    out.append("_:").append(term.value());
    return;
  }
  out += term.is_iri() ? '<' : '"';
  if (term.needs_no_escapes()) {
    out += term.value();
  } else if (term.is_iri()) {
    append_escaped_iri(out, term.value());
  } else {
    append_escaped_literal(out, term.value());
  }
  out += term.is_iri() ? '>' : '"';
  if (term.kind() == Term::Kind::Tagged) out.append("@").append(term.annotation());
  if (term.kind() == Term::Kind::Typed) {
    out += "^^<";
    append_escaped_iri(out, term.annotation());
    out += '>';
  }
}

void append_text(std::string& out, const Quad& quad) {
  for (const Term* term : {&quad.subject, &quad.predicate, &quad.object, &quad.graph}) {
    if (term->is_iri() && term->needs_no_escapes()) {
      (out += term->encoded()) += "> ";  // Most are, and an IRI's encoding starts with its bracket.
    } else if (*term) {
      append_text(out, *term);
      out += ' ';
    }
  }
  out += '.';
}

std::ostream& operator<<(std::ostream& out, const Term& term) { return out << text_of(term); }
std::ostream& operator<<(std::ostream& out, const Quad& quad) { return out << text_of(quad); }

}  // namespace reconciler::rdf
