#include <gmock/gmock.h>

#include "match/sample.hpp"
#include "reconciler/match/report.hpp"

// What users steer the matcher with, and what it tells them.
namespace reconciler::match {
namespace {

const std::string kAnnas =
    "first_name,last_name,dob,phone\nAnna,Maes,1980-05-24,0475 12 34 56\n"
    "Anna,Maes,24/05/1980,0475 12 34 56\nAnna,Maes,1981-05-24,0475 12 34 56\n";

TEST(Rules, ForbidAJoin) {
  EXPECT_EQ(clusters_of({kAnnas}), (Labels{0, 0, 0}));
  EXPECT_EQ(clusters_of({kAnnas}, {.never_differ = {parse_rule("dob:year")}}), (Labels{0, 0, 1}));
  EXPECT_EQ(clusters_of({kAnnas}, {.distance_rule = DistanceRule{{{"last_name", 1}}},
                                   .never_differ = {parse_rule("dob")}}),
            (Labels{0, 0, 1}));
}

TEST(Rules, AreNotChainedAroundByABlank) {
  const Labels labels = clusters_of({kAnnas + "Anna,Maes,,0475 12 34 56\n"},
                                    {.never_differ = {parse_rule("dob:year")}});
  EXPECT_NE(labels[0], labels[2]);
}

TEST(Judgements, NameTheRuleThatKeepsAMatchApart) {
  const Sample sample({kAnnas});
  const Settings settings{.never_differ = {parse_rule("dob:year")}};
  const Matching matching = match(sample.records, settings);
  EXPECT_THAT(judge(sample.records, matching, settings, {}, 0, 2).verdict,
              testing::HasSubstr("different clusters: a rule says that \"dob\""));
  EXPECT_EQ(judge(sample.records, matching, settings, {}, 1, 0).path.size(), 1);
}

TEST(Reports, ListFieldsAndClusters) {
  const Sample sample({Crowd(300, 4, 1).text()});
  const Matching matching = match(sample.records);
  const Report summary = report(sample.records, matching);
  EXPECT_EQ(matching.clustering.links.size(),
            sample.records.size() - matching.clustering.cluster_count);
  EXPECT_EQ(summary.fields.size(), 5);
  EXPECT_EQ(summary.largest.at(0).rows, 4);
  EXPECT_LT(summary.expected_wrong_joins, 5);
  EXPECT_THAT(summary.warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace reconciler::match
