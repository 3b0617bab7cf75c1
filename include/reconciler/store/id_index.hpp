#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace reconciler::store {

/// Finds things that are kept elsewhere, under numbers from 1, by their hash. It takes a quarter of
/// the memory of an `unordered_set`, and one cache miss.
class IdIndex {
 public:
  /// The id for which `is_it` holds, or 0.
  template <class Test>
  uint32_t find(uint64_t hash, Test is_it) const {
    const auto tag = static_cast<uint32_t>(hash);
    for (size_t at = tag & mask(); slots_[at].id != 0; at = (at + 1) & mask()) {
      if (slots_[at].tag == tag && is_it(slots_[at].id)) return slots_[at].id;
    }
    return 0;
  }

  void insert(uint64_t hash, uint32_t id) {
    reserve(++size_);
    place({static_cast<uint32_t>(hash), id});
  }

  void reserve(size_t ids) {
    if (ids * 4 <= slots_.size() * 3) return;
    const size_t slots = std::bit_ceil(ids * 4 / 3 + 1);
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(slots))) {
      if (slot.id != 0) place(slot);
    }
  }

  void prefetch(uint64_t hash) const { __builtin_prefetch(&slots_[hash & mask()]); }

 private:
  struct Slot {
    uint32_t tag;
    uint32_t id;
  };

  size_t mask() const { return slots_.size() - 1; }
  void place(Slot slot) {
    size_t at = slot.tag & mask();
    while (slots_[at].id != 0) at = (at + 1) & mask();
    slots_[at] = slot;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  size_t size_ = 0;
};

}  // namespace reconciler::store
