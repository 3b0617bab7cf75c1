#include <gtest/gtest.h>

#include <numeric>

#include "match/sample.hpp"
#include "reconciler/match/accuracy.hpp"
#include "reconciler/text/distance.hpp"

namespace reconciler::match {
namespace {

/// Single linkage over every pair, for the columns a and b and the discriminator d.
Labels link_all_pairs(const Records& records, const DistanceRule& rule) {
  Labels labels(records.size());
  std::iota(labels.begin(), labels.end(), 0);
  for (size_t i = 0; i < records.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (!rule.discriminator.empty() && records.cell(i, 2) != records.cell(j, 2)) continue;
      double distance = 0;
      for (const auto& [name, weight] : rule.weights) {
        const auto x = records.cell(i, name == "b"), y = records.cell(j, name == "b");
        const auto longer =
            static_cast<double>(std::max({text::length(x), text::length(y), size_t{1}}));
        distance += weight * static_cast<double>(text::levenshtein(x, y)) / longer;
      }
      if (distance <= rule.threshold + 1e-9)
        std::ranges::replace(labels, uint32_t{labels[i]}, uint32_t{labels[j]});
    }
  }
  return labels;
}

TEST(DistanceRule, GivesWhatComparingAllPairsGives) {
  std::mt19937 random(1);
  const auto word = [&](size_t least) {
    std::string letters;
    for (size_t n = least + random() % 5; n > 0; --n)
      letters += std::array{"a", "b", "c", "é"}[random() % 4];
    return letters;
  };
  for (int round = 0; round < 8; ++round) {
    std::string text = "a,b,d\n";
    for (int row = 0; row < 320; ++row)
      text += word(0) + "," + word(1) + "," + std::to_string(random() % 3) + "\n";
    const Sample sample({text});
    const DistanceRule rule{{{"a", 0.4}, {"b", 0.6}}, 0.05 * round, round % 2 == 0 ? "" : "d"};
    const Labels found = match(sample.records, {.distance_rule = rule}).clustering.cluster;
    EXPECT_EQ(measure_accuracy(link_all_pairs(sample.records, rule), found).f1, 1) << round;
  }
}

TEST(DistanceRule, BlankRecordsAndDiscriminatorsMatchNothing) {
  const Settings settings{.distance_rule = DistanceRule{{{"a", 1}}, 0.1, "d"}};
  EXPECT_EQ(clusters_of({"a,d\nx,\nx,\n,1\n,1\nx,1\nX,1\n"}, settings), (Labels{0, 1, 2, 3, 4, 4}));
}

TEST(DistanceRule, HonoursSourcesAndDecisions) {
  Settings settings{.distance_rule = DistanceRule{{{"a", 1}}, 0}};
  EXPECT_EQ(clusters_of({"a\nx\nx\ny\n"}, settings, {.together = {{1, 2}}, .apart = {{0, 1}}}),
            (Labels{0, 1, 1}));
  settings.one_per_source = true;
  EXPECT_EQ(clusters_of({"a\nx\nx\n", "a\nx\n"}, settings), (Labels{0, 1, 0}));
}

}  // namespace
}  // namespace reconciler::match
