#pragma once

#include <bit>
#include <iosfwd>

#include "reconciler/rdf/term.hpp"

namespace reconciler::rdf {

struct Quad {
  Term subject;
  Term predicate;
  Term object;
  Term graph;

  /// Part of the stored formats.
  [[gnu::always_inline]] uint64_t hash() const {
    return subject.hash() + std::rotl(predicate.hash(), 16) + std::rotl(object.hash(), 32) +
           std::rotl(graph.hash(), 48);
  }
  auto operator<=>(const Quad&) const = default;
};

struct QuadHash {
  size_t operator()(const Quad& quad) const { return quad.hash(); }
};

using Quads = std::vector<Quad>;
using QuadSet = std::unordered_set<Quad, QuadHash>;

/// Appends the term as N-Triples writes it.
void append_text(std::string& out, const Term& term);
/// Appends the quad as a line of N-Quads, without the line end.
void append_text(std::string& out, const Quad& quad);

template <class TermOrQuad>
std::string text_of(const TermOrQuad& value) {
  std::string text;
  append_text(text, value);
  return text;
}

std::ostream& operator<<(std::ostream& out, const Term& term);
std::ostream& operator<<(std::ostream& out, const Quad& quad);

}  // namespace reconciler::rdf
