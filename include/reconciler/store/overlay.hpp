#pragma once

#include <deque>

#include "reconciler/store/quad_store.hpp"

namespace reconciler::store {

/// A store as it would be after some changes, which only this object learns of. With it, each step
/// of a dry run sees what the steps before it would have done.
class Overlay : public QuadSource {
 public:
  explicit Overlay(QuadSource& store) : store_(store) {}

  rdf::Quads mentioning(const rdf::Terms& resources) override;
  TypedResources typed_among(const rdf::Terms& resources, const rdf::Terms& types) override {
    return store_.typed_among(resources, types);
  }
  void apply(const rdf::Change& change);

 private:
  struct Step {
    rdf::Quads added;
    rdf::Quads removed;
  };

  QuadSource& store_;
  std::deque<Step> steps_;
  /// From the hash of a resource to the steps that mention it.
  std::unordered_multimap<uint64_t, uint32_t> steps_by_resource_;
};

}  // namespace reconciler::store
