#pragma once

#include <optional>

#include "reconciler/rdf/quad.hpp"

namespace reconciler::rdf {

/// Reads the lines of N-Quads that make up most of a dump, several times as fast as serd: IRIs and
/// literals without escapes, with one space after each. It judges no other line; serd does.
class PlainLines {
 public:
  /// `line` includes its line end.
  std::optional<Quad> read(std::string_view line);

 private:
  // Each takes from the start of `rest_`, and gives nothing if that is not plain.
  bool take(char byte);
  Term take_iri();
  /// The same, but quicker if it is `last` again, as most subjects and graphs are.
  Term take_iri(Term& last);
  Term take_literal();

  TermCache terms_;
  Term subject_;
  Term graph_;
  std::string_view rest_;
};

}  // namespace reconciler::rdf
