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
  bool take(std::string_view text);
  Term take_iri();
  Term take_literal();
  Term unescaped(Term::Kind kind, std::string_view value, std::string_view annotation = {});

  TermCache terms_;
  std::string_view rest_;
};

}  // namespace reconciler::rdf
