#pragma once

#include <span>

#include "reconciler/rdf/quad.hpp"

/// Terms as SPARQL text, within the grammar that the stack's proxies accept.
namespace reconciler::store {

/// Whether the term has a spelling of its own. A store can hold an IRI that has none, such as one
/// with a space, which only an expression can name.
bool is_writable(const rdf::Term& term);

/// The term's spelling, or else an expression for it.
/// Throws `Store` for a blank node that the store has no name for.
void append_sparql(std::string& out, const rdf::Term& term);
std::string sparql(const rdf::Term& term);
std::string sparql_string(std::string_view text);

/// `pattern`, with `variable` limited to these terms.
std::string restricted(std::string_view variable, std::span<const rdf::Term> terms,
                       std::string_view pattern);

}  // namespace reconciler::store
