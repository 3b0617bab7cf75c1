#pragma once

#include <span>

#include "schema/encoded.hpp"

namespace reconciler::match {

using Group = std::span<const uint32_t>;

/// Compares records field by field. The parameters and records must outlive it.
class Observer {
 public:
  /// Of a larger group, only this many records are looked at.
  static constexpr size_t kMostOfGroup = 6;
  /// It is quickest with about this many pairs at a time.
  static constexpr size_t kPairsAtOnce = 256;

  Observer(const Parameters& parameters, const Encoded& records);

  /// Sets, for each pair, one observation for each field.
  void observe(std::span<const RowPair> pairs, Observation* observations) const;

  /// Sets one observation for each field of two groups, and if asked the pair that it comes from.
  /// The closest pair counts. But an entity has one identity, so there one stray pair of many does
  /// not, and a vague agreement only if most pairs have it: "N." does not make Nora and Nina one.
  void observe(Group a, Group b, Observation* observations, RowPair* sources = nullptr) const;

 private:
  void observe_field(std::span<const RowPair> pairs, size_t field, Observation* observations) const;
  Level as_emails_spell(RowPair pair, size_t name, Level level) const;
  Level compare_names(RowPair pair, size_t name) const;
  Observation compare_cells(RowPair pair, size_t index) const;

  const Parameters& parameters_;
  const Encoded& records_;
  std::vector<size_t> context_;  ///< The fields whose words stray into a name.
};

}  // namespace reconciler::match
