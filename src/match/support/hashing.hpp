#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

// Models and stored keys hold these hashes, so changing them needs a new model version.
namespace reconciler::match {

/// Never 0, which stands for no value.
inline uint64_t hash_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()) | 1; }

/// SplitMix64's scrambler.
inline uint64_t mix(uint64_t x) {
  x += 0x9E3779B97F4A7C15;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

/// As `std::popcount`, which is a library call on processors that are not known to have it.
inline int count_bits(uint64_t x) {
  x -= x >> 1 & 0x5555555555555555;
  x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
  return static_cast<int>(((x + (x >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

/// Asks memory for something that will soon be read.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // Or g++ finds that the caller has no effect, and drops it.
}

/// A number for each hash but 0, which is 0 until it is set.
class HashCounts {
 public:
  HashCounts() = default;
  explicit HashCounts(size_t expected) { reserve(expected); }

  void reserve(size_t count) {
    if (count * 3 > slots_.size() * 2) resize(std::bit_ceil(count * 3 / 2 + 1));
  }

  void clear() {
    if (size_ > 0) *this = {};
  }

  uint32_t at(uint64_t hash) const { return slots_[place(hash)].number; }

  uint32_t& operator[](uint64_t hash) {
    reserve(size_ + 1);
    Slot& slot = slots_[place(hash)];
    size_ += slot.hash() == 0;
    slot.high = hash >> 32;
    slot.low = hash;
    return slot.number;
  }

  void expect(uint64_t hash) const { prefetch(&slots_[home(hash)]); }

  /// Calls `visit(hash, number)` in no particular order.
  template <class Visit>
  void each(Visit visit) const {
    for (const Slot& slot : slots_) {
      if (slot.hash() != 0) visit(slot.hash(), slot.number);
    }
  }

 private:
  struct Slot {
    uint32_t high = 0, low = 0, number = 0;  // In halves, so that there is no padding.
    uint64_t hash() const { return uint64_t{high} << 32 | low; }
  };

  size_t home(uint64_t hash) const { return hash >> 1 & (slots_.size() - 1); }

  size_t place(uint64_t hash) const {
    size_t at = home(hash);
    while (slots_[at].hash() != hash && slots_[at].hash() != 0) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  void resize(size_t slots) {
    std::vector<Slot> old(slots);
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.hash() != 0) slots_[place(slot.hash())] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  size_t size_ = 0;
};

}  // namespace reconciler::match
