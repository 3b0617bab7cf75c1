#pragma once

#include <functional>

#include "reconciler/rdf/quad.hpp"
#include "reconciler/rdf/syntax.hpp"

namespace reconciler::rdf {

/// Appends the quad as a `Writer` of that line-based syntax writes it.
void append_line(std::string& out, const Quad& quad, Syntax syntax);

/// Writes quads so that each reads back as the same terms. serd's writer does not promise that:
/// it shortens `"1"^^xsd:boolean` to the integer `1`.
class Writer {
 public:
  Writer(Syntax syntax, std::function<void(std::string_view)> output, Prefixes prefixes = {});

  /// Throws for a quad in a named graph if the syntax has none. In Turtle and TriG, neighbouring
  /// quads share their graph and subject.
  void write(const Quad& quad);
  void finish();

 private:
  void write_grouped(const Quad& quad);
  void append_short(const Term& term);
  void close_graph();

  Syntax syntax_;
  std::function<void(std::string_view)> output_;
  Prefixes prefixes_;
  std::string buffer_;
  Term graph_;
  Term subject_;
};

}  // namespace reconciler::rdf
