#include "../../src/match/support/sorting.hpp"

#include <gtest/gtest.h>

#include <random>

namespace reconciler::match {
namespace {

TEST(RadixSort, AgreesWithAStableSort) {
  std::mt19937_64 random(1);
  for (const size_t size : {0, 1, 200, 300, 5000}) {
    for (const uint64_t varying : {kByBoth, uint64_t{0x8001'F000'0003'FFFF}, uint64_t{0}}) {
      for (const uint64_t bits : {kByFirst, kByBoth}) {
        std::vector<Packed> items(size);
        std::ranges::generate(items, [&] { return random() | ~varying; });
        std::vector<Packed> expected = items;
        std::ranges::stable_sort(expected, {}, [&](Packed item) { return item & bits; });
        radix_sort(items, bits);
        EXPECT_EQ(items, expected);
      }
    }
  }
}

}  // namespace
}  // namespace reconciler::match
