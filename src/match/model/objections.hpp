#pragma once

#include <array>
#include <vector>

#include "model/parameters.hpp"

namespace reconciler::match {

/// The differences that no amount of agreement outweighs, such as two national numbers, or Jr and
/// Sr. A pair that shows one is left apart, for a person to review.
class Objections {
 public:
  explicit Objections(const Parameters& parameters);

  /// Takes anything with a `level` for each field.
  template <class Compared>
  bool apply_to(const Compared* compared) const {
    unsigned all = 0;
    for (size_t field = 0; field < effects_.size(); ++field)
      all |= effects_[field][compared[field].level];
    return (all & kDecides) != 0 || all == kNeedsSupport;
  }

 private:
  /// What needs support is an objection unless another field gives it.
  enum Effect : uint8_t { kNothing = 0, kDecides = 1, kNeedsSupport = 2, kSupports = 4 };

  std::vector<std::array<Effect, kLevels + 1>> effects_;  ///< For each field and level.
};

}  // namespace reconciler::match
