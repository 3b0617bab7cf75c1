#include <gtest/gtest.h>

#include <set>

#include "match/sample.hpp"
#include "reconciler/match/accuracy.hpp"
#include "reconciler/match/report.hpp"

// What holds for any file, tried on seeded ones.
namespace reconciler::match {
namespace {

class AnyCrowd : public testing::TestWithParam<unsigned> {
 protected:
  /// How far the crowd's own rows, which come first in `text`, are clustered as they are alone.
  double agreement_within(const std::string& text) const {
    Labels labels = clusters_of({text});
    labels.resize(crowd_.rows.size());
    return measure_accuracy(clusters_of({crowd_.text()}), labels).f1;
  }

  Crowd crowd_{100 * GetParam(), 3, GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Seeds, AnyCrowd, testing::Values(1, 4, 9));

TEST_P(AnyCrowd, CopiesOfOneRowChangeNothingForTheOthers) {
  std::string text = crowd_.text();
  const std::string& row = crowd_.rows[crowd_.random() % crowd_.rows.size()];
  for (size_t id = 100'000; id < 101'000; ++id)
    text += std::to_string(id) + row.substr(row.find(','));
  EXPECT_EQ(agreement_within(text), 1);
}

TEST_P(AnyCrowd, CategoriesChangeNextToNothing) {
  std::string text = "team,league,position," + std::string(Crowd::kHeader);
  for (const std::string& row : crowd_.rows) {
    const auto team = crowd_.random() % 12;
    text += "team " + std::string(4, static_cast<char>('a' + team)) +
            (team < 6 ? ",east," : ",west,") + (crowd_.random() % 2 == 0 ? "forward," : "back,") +
            row;
  }

  EXPECT_GT(agreement_within(text), 0.995);
}

/// They do lower the odds of a match a little, which may tip a pair at the threshold.
TEST_P(AnyCrowd, UnrelatedRowsChangeNextToNothing) {
  std::string text = crowd_.text();
  for (const std::string& row : Crowd(2000, 1, GetParam() + 100).rows) text += "other" + row;
  EXPECT_GT(agreement_within(text), 0.99);
}

TEST_P(AnyCrowd, WithoutDuplicatesYieldsNone) {
  const Crowd clean(300 * GetParam(), 1, GetParam());
  EXPECT_EQ(clusters_of({clean.text()}), clean.truth);
}

TEST_P(AnyCrowd, SureLinksHoldEachClusterTogether) {
  const Sample sample({crowd_.text()});
  const Matching matching = match(sample.records);
  const Clustering& result = matching.clustering;
  ASSERT_EQ(result.links.size(), crowd_.rows.size() - result.cluster_count);
  for (const auto& [first, second, probability] : result.links) {
    EXPECT_EQ(result.cluster[first], result.cluster[second]);
    EXPECT_GE(probability, static_cast<float>(kDefaultThreshold));
  }
  const Comparer comparer(sample.records, matching.model);
  for (const auto& link : result.links)
    EXPECT_GE(comparer.explain(link.first, link.second).probability, 0.3);
  for (const auto& [first, second, probability] : result.doubtful)
    EXPECT_NE(result.cluster[first], result.cluster[second]);
}

TEST_P(AnyCrowd, ItsSlipsDoNotJoinTwinsOrAFatherAndSon) {
  const Labels labels = clusters_of({crowd_.text() + "a,Christian,Varnam,20160409,Ashby,555410223\n"
                                                     "b,Christina,Varnam,20160409,Ashby,555410223\n"
                                                     "c,Orrin,Quill,,Norby,555871903\n"
                                                     "d,Orrin,Quill Jr.,,Norby,555871903\n"});
  EXPECT_EQ(std::set(labels.end() - 4, labels.end()).size(), 4);
}

TEST(RowCounts, SwitchNothing) {
  const std::string few = std::string(Crowd::kHeader) +
                          "a,William,Verbeke,19710304,Namur,081556677\n"
                          "b,Bill,Verbeke,19710304,,081556677\n"
                          "c,Maria,Varnam,20160409,Ashby,555410223\n"
                          "d,Mario,Varnam,20160409,Ashby,555410223\n";
  for (const size_t others : {0, 15, 16, 95, 96, 195, 196, 443, 444, 996, 2044, 2045}) {
    Labels labels = clusters_of({few + Crowd(others, 1, 3).text().substr(Crowd::kHeader.size())});
    labels.resize(4);
    EXPECT_EQ(labels, (Labels{0, 0, 1, 2})) << others;
  }
}

}  // namespace
}  // namespace reconciler::match
