#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "roles/tidy.hpp"
#include "schema/spellings.hpp"
#include "support/words.hpp"

namespace reconciler::match {

/// Some of a column's real values, chosen by their content and so regardless of row order.
class ValueSample {
 public:
  explicit ValueSample(const Spellings& column) {
    constexpr size_t kWanted = 500;
    const size_t stride = column.texts.size() / kWanted + 1;
    for (size_t i = 1; i < column.texts.size(); ++i) {
      // A value is kept in proportion to its count, and then stands for those passed over.
      if (column.lots[i] % stride >= column.counts[i]) continue;
      if (tidy(column.texts[i], Role::Text).empty()) continue;
      values_.emplace_back(table::trimmed(column.texts[i]),
                           std::max<size_t>(column.counts[i], stride));
    }
  }

  template <class Test>
  double share(Test test) const {
    size_t passed = 0, all = 0;
    for (const auto& [text, rows] : values_) {
      all += rows;
      if (test(text)) passed += rows;
    }
    return all == 0 ? 0 : static_cast<double>(passed) / static_cast<double>(all);
  }

  template <class Test>
  bool mostly(Test test) const {
    return share(test) >= 0.7;
  }

 private:
  std::vector<std::pair<std::string_view, size_t>> values_;
};

inline bool has_several_words(std::string_view value) { return Words(value).size() > 1; }

}  // namespace reconciler::match
