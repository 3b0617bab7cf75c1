#pragma once

#include "reconciler/rdf/term.hpp"

namespace reconciler::rdf {

inline constexpr std::string_view kXsd = "http://www.w3.org/2001/XMLSchema#";
inline constexpr std::string_view kXsdString = "http://www.w3.org/2001/XMLSchema#string";
inline constexpr std::string_view kXsdDate = "http://www.w3.org/2001/XMLSchema#date";

inline const Term kType = Term::lasting_iri("http://www.w3.org/1999/02/22-rdf-syntax-ns#type");
inline const Term kSameAs = Term::lasting_iri("http://www.w3.org/2002/07/owl#sameAs");

/// Whether the text has a scheme, and nothing that an IRI may not hold.
bool is_absolute_iri(std::string_view text);

}  // namespace reconciler::rdf
