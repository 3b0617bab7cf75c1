#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace reconciler::match {

/// Items in buckets, each in the order of arrival.
template <class Item>
class Buckets {
 public:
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
  std::vector<Item> release() { return std::move(items_); }

 private:
  std::vector<uint32_t> starts_;
  std::vector<Item> items_;
};

struct Keyed {
  uint64_t key;
  uint32_t item;
};

/// Sorts by keys that are evenly spread, and equal keys by `before(item, item)`.
template <class Before>
void sort_by_hash(std::vector<Keyed>& entries, Before before) {
  const int bits = std::max<int>(1, std::bit_width(entries.size() / 4));
  Buckets<Keyed> buckets(size_t{1} << bits, [&](auto put) {
    for (const Keyed& entry : entries) put(entry.key >> (64 - bits), entry);
  });
  for (size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    std::ranges::sort(buckets[bucket], [&](const Keyed& a, const Keyed& b) {
      return a.key != b.key ? a.key < b.key : before(a.item, b.item);
    });
  }
  entries = buckets.release();
}

}  // namespace reconciler::match
