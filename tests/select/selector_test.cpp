#include "reconciler/select/selector.hpp"

#include <gmock/gmock.h>

namespace reconciler::select {
namespace {

size_t winner(Selector selector, const std::vector<Offer>& offers) {
  return choose(selector, offers);
}

TEST(Selector, NamesReadBack) {
  EXPECT_EQ(parse_selector("selectMajority"), Selector::Majority);
  EXPECT_EQ(name_of(Selector::MostRecent), "selectMostRecent");
  EXPECT_EQ(parse_selector("majority"), std::nullopt);
}

TEST(Selector, BlanksComeLast) {
  for (const auto selector :
       {Selector::First, Selector::Majority, Selector::Longest, Selector::MostRecent}) {
    EXPECT_EQ(winner(selector, {{{"   "}, 1, 9}, {}, {{"   "}}, {{"a"}}}), 3);
    EXPECT_EQ(winner(selector, {{{" "}}, {}}), 0);
  }
}

TEST(Selector, MajorityComparesSetsAndTiesGoToTheFirst) {
  EXPECT_EQ(winner(Selector::Majority, {{{"a"}}, {{"b", "a"}}, {{"a", "b", "b"}}}), 1);
  EXPECT_EQ(winner(Selector::Majority, {{{"b"}}, {{"a"}}, {{"a"}}, {{"b"}}}), 0);
  EXPECT_EQ(winner(Selector::Majority, {{{"c"}, 0.3}, {{"a"}, 0.1}, {{"a"}, 0.2}}), 0);
}

TEST(Selector, AHeavySourceOutvotesTwoLightOnes) {
  EXPECT_EQ(winner(Selector::Majority, {{{"a"}}, {{"a"}}, {{"b"}, 3}}), 2);
}

TEST(Selector, LongestCountsCharacters) {
  EXPECT_EQ(winner(Selector::Longest, {{{"ééé"}}, {{"abcd"}}, {{"efgh"}}}), 1);
}

TEST(Selector, MostRecentPutsTheUndatedLast) {
  EXPECT_EQ(winner(Selector::MostRecent, {{{"a"}}, {{"b"}, 1, -5}, {{"c"}, 1, -7}}), 1);
}

TEST(Selector, DistinctAndAverageUseEveryOffer) {
  const std::vector<Offer> offers = {{{"4", ""}}, {{"nan", " 1 "}}, {{"4", "2 kg"}}};
  EXPECT_THAT(distinct(offers), testing::ElementsAre("4", "nan", " 1 ", "2 kg"));
  EXPECT_EQ(average(offers), 3);
  EXPECT_EQ(average({}), std::nullopt);
}

}  // namespace
}  // namespace reconciler::select
