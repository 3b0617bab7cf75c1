#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace reconciler::match {

/// Some of a column's real values, by which its role is recognised.
struct ValueSample {
  std::vector<std::pair<std::string_view, size_t>> values;  ///< Each with its weight.

  template <class Test>
  double share(Test test) const {
    size_t passed = 0, all = 0;
    for (const auto& [text, weight] : values) {
      all += weight;
      if (test(text)) passed += weight;
    }
    return all == 0 ? 0 : static_cast<double>(passed) / static_cast<double>(all);
  }

  template <class Test>
  bool mostly(Test test) const {
    return share(test) >= 0.7;
  }

  /// Also true if there are no values.
  template <class Test>
  bool often(Test test) const {
    return !mostly([&](std::string_view text) { return !test(text); });
  }
};

}  // namespace reconciler::match
