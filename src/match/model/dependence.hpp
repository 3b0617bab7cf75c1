#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/scorer.hpp"

namespace reconciler::match {

/// Finds the fields that repeat each other, such as a postcode and a town, so that their agreement
/// is not counted twice.
class Dependence {
 public:
  explicit Dependence(size_t fields) : cases_(fields) {}

  /// Takes a comparison that stands for `pairs` pairs, each a match with probability `match`.
  void add(const Observation* seen, double pairs, double match);
  void add(const Dependence& other);

  /// The rarer fields whose likeness, between different entities, largely implies that this agrees.
  std::vector<uint32_t> parents_of(uint32_t child, std::span<const Field> fields) const;

 private:
  /// The pairs in which one field compares in a certain way.
  struct Case {
    double pairs = 0;
    double other_entities = 0;
    /// Of the latter, those in which each field is present, and the same.
    std::array<double, kMaxFields> present = {}, same = {};
  };
  enum { kEqual, kAlike, kCases };

  std::vector<std::array<Case, kCases>> cases_;
};

}  // namespace reconciler::match
