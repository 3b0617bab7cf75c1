#pragma once

#include <bitset>
#include <vector>

#include "parameters.hpp"

namespace reconciler::match {

/// The differences that no amount of agreement outweighs, such as two national numbers, or Jr and
/// Sr. A pair that shows one is left apart, for a person to review.
class Objections {
 public:
  explicit Objections(const Parameters& parameters);

  /// Takes anything with a `level` for each field.
  template <class Compared>
  bool apply_to(const Compared* compared) const {
    bool weakened = false, supported = false;
    for (size_t field = 0; field < rules_.size(); ++field) {
      const Level level = compared[field].level;
      if (rules_[field].decisive[level]) return true;
      weakened |= rules_[field].needs_support && level == kDifferent;
      supported |= rules_[field].supports && level < kSimilar;
    }
    return weakened && !supported;
  }

 private:
  struct Rule {
    std::bitset<kLevels + 1> decisive;
    bool needs_support = false;  ///< If it differs, a field that `supports` must agree.
    bool supports = false;
  };

  std::vector<Rule> rules_;
};

}  // namespace reconciler::match
