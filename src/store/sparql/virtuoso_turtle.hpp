#pragma once

#include "results.hpp"

namespace reconciler::store {

/// Reads the results of a SELECT as Virtuoso writes them for `text/turtle`, in half the time that
/// XML takes it. They are not always Turtle, and change the types of numbers. So this gives nothing
/// unless every term is a plain IRI, a text or a date, which they carry exactly.
std::optional<Rows> parse_virtuoso_turtle(std::string_view body, const Variables& variables);

}  // namespace reconciler::store
