#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace reconciler::match {

/// Union-find. A set is named after its least member.
class DisjointSets {
 public:
  explicit DisjointSets(size_t size) : parent_(size) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  uint32_t find(uint32_t item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }

  void join(uint32_t a, uint32_t b) {
    a = find(a);
    b = find(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

  /// Asks memory ahead of time.
  void expect(uint32_t item) const { __builtin_prefetch(&parent_[item]); }

  /// The name of each item's set.
  std::vector<uint32_t> names() && {
    for (uint32_t& parent : parent_) parent = parent_[parent];  // Parents come first.
    return std::move(parent_);
  }

 private:
  std::vector<uint32_t> parent_;
};

}  // namespace reconciler::match
