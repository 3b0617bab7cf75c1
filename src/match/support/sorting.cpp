#include "support/sorting.hpp"

#include <array>
#include <bit>

namespace reconciler::match {

void radix_sort(std::vector<Packed>& items, uint64_t bits, std::vector<Packed>& spare) {
  constexpr uint64_t kDigit = (1 << 11) - 1;
  if (items.size() < kDigit / 8) {
    std::ranges::stable_sort(items, {}, [&](Packed item) { return item & bits; });
    return;
  }
  uint64_t differing = 0;
  for (const Packed item : items) differing |= item ^ items[0];
  spare.resize(items.size());
  for (bits &= differing; bits != 0;) {
    const int shift = std::countr_zero(bits);
    const uint64_t digit = bits >> shift & kDigit;
    std::array<uint32_t, kDigit + 1> places = {};
    for (const Packed item : items) ++places[item >> shift & digit];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), uint32_t{0});
    for (const Packed item : items) spare[places[item >> shift & digit]++] = item;
    items.swap(spare);
    bits &= ~(kDigit << shift);
  }
}

}  // namespace reconciler::match
