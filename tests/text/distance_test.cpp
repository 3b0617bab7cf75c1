#include "reconciler/text/distance.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "reconciler/text/fold.hpp"

namespace reconciler::text {
namespace {

/// The textbook matrix. A substitution that costs 2 leaves only insertions and deletions.
size_t plain_distance(const std::u32string& a, const std::u32string& b, size_t substitution,
                      bool swaps) {
  std::vector d(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      d[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      d[i][j] = std::min({d[i - 1][j] + 1, d[i][j - 1] + 1,
                          d[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : substitution)});
      if (swaps && i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        d[i][j] = std::min(d[i][j], d[i - 2][j - 2] + 1);
      }
    }
  }
  return d.back().back();
}

TEST(Distance, AgreesWithThePlainMatrix) {
  std::mt19937 random(1);
  const std::array<std::string, 5> letters = {"a", "b", "c", "é", "王"};
  for (int round = 0; round < 600; ++round) {
    std::array<std::string, 2> texts;
    for (auto& text : texts) {
      for (size_t n = 1 + random() % (round % 5 == 0 ? 200 : 10); n > 0; --n) {
        text += letters[random() % (round % 2 == 0 ? 3 : 5)];
      }
    }
    const auto& [a, b] = texts;
    const auto x = code_points(a), y = code_points(b);
    ASSERT_EQ(levenshtein(a, b), plain_distance(x, y, 1, false)) << a << ' ' << b;
    ASSERT_EQ(typo_distance(a, b), plain_distance(x, y, 1, true)) << a << ' ' << b;
    const auto indels = static_cast<double>(plain_distance(x, y, 2, false));
    ASSERT_NEAR(indel_similarity(a, b), 1 - indels / static_cast<double>(x.size() + y.size()),
                1e-12);
  }
}

TEST(Distance, HandlesEmptyAndHugeStrings) {
  EXPECT_EQ(indel_similarity("", ""), 1);
  EXPECT_EQ(indel_similarity("", "a"), 0);
  EXPECT_EQ(levenshtein("", "zoë"), 3);
  const std::string huge(1'000'000, 'a');
  EXPECT_EQ(levenshtein(huge, std::string(huge.size(), 'b')), huge.size());
  EXPECT_EQ(levenshtein(huge + "x" + huge, huge + "y" + huge), 1);
}

}  // namespace
}  // namespace reconciler::text
