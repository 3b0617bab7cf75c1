#pragma once

#include "reconciler/rdf/quad.hpp"

namespace reconciler::merge {

/// Quads in no order, each once. One is quickly found among any number, such as the links to a node
/// that everybody shares.
class QuadList {
 public:
  const rdf::Quads& quads() const { return quads_; }
  bool contains(const rdf::Quad& quad) const { return place_of(quad) < quads_.size(); }
  void add(const rdf::Quad& quad);
  void erase(const rdf::Quad& quad);

 private:
  size_t place_of(const rdf::Quad& quad) const;

  rdf::Quads quads_;
  std::unordered_map<rdf::Quad, size_t, rdf::QuadHash> places_;  ///< Empty while they are few.
};

}  // namespace reconciler::merge
