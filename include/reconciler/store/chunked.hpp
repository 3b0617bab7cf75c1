#pragma once

#include <cstddef>
#include <vector>

namespace reconciler::store {

/// A sequence that only grows. A vector needs three times its size for that, and a deque's blocks
/// are so small that finding one costs a cache miss.
template <class Item>
class Chunked {
 public:
  size_t size() const { return size_; }
  Item& operator[](size_t index) { return chunks_[index / kChunkSize][index % kChunkSize]; }
  const Item& operator[](size_t index) const {
    return chunks_[index / kChunkSize][index % kChunkSize];
  }

  void push_back(Item item) {
    if (size_++ % kChunkSize == 0) chunks_.emplace_back().reserve(kChunkSize);
    chunks_.back().push_back(std::move(item));
  }

 private:
  static constexpr size_t kChunkSize = 1 << 14;

  std::vector<std::vector<Item>> chunks_;
  size_t size_ = 0;
};

}  // namespace reconciler::store
