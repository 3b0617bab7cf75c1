#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace reconciler::match {

/// Items in buckets, each in the order of arrival.
template <class Item>
class Buckets {
 public:
  Buckets() : starts_(2) {}
  /// `produce(put)` is called twice, and must call `put(bucket, item)` alike both times.
  template <class Produce>
  Buckets(size_t count, Produce produce) : starts_(count + 2) {
    produce([&](size_t bucket, const Item&) { ++starts_[bucket + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    produce([&](size_t bucket, const Item& item) { items_[starts_[bucket + 1]++] = item; });
  }

  size_t size() const { return starts_.size() - 2; }
  std::span<Item> operator[](size_t bucket) {
    return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
  }
  std::span<const Item> operator[](size_t bucket) const {
    return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<Item> items_;
};

/// Two numbers in one, which sorts by the first and then by the second.
using Packed = uint64_t;
inline Packed packed(uint32_t first, uint32_t second) { return uint64_t{first} << 32 | second; }
inline uint32_t first_of(Packed both) { return both >> 32; }
inline uint32_t second_of(Packed both) { return both; }
inline constexpr uint64_t kByFirst = ~uint64_t{0} << 32, kByBoth = ~uint64_t{0};

/// A stable sort that looks only at some bits. It overwrites `spare`, whose memory it uses.
void radix_sort(std::vector<Packed>& items, uint64_t bits, std::vector<Packed>& spare);
inline void radix_sort(std::vector<Packed>& items, uint64_t bits) {
  std::vector<Packed> spare;
  radix_sort(items, bits, spare);
}

/// Calls `visit` with each run of two or more items that have the same first number.
template <class Visit>
void each_run(std::span<Packed> items, Visit visit) {
  for (size_t begin = 0, end = 1; begin < items.size(); begin = end++) {
    while (end < items.size() && first_of(items[end]) == first_of(items[begin])) ++end;
    if (end - begin > 1) visit(items.subspan(begin, end - begin));
  }
}

}  // namespace reconciler::match
