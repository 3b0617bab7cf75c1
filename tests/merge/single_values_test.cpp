#include <gmock/gmock.h>

#include "reconciler/merge/plan.hpp"
#include "snapshot_of.hpp"
#include "support/quads.hpp"

namespace reconciler::merge {
namespace {

/// The times that a merge at 2027-01-15T08:00:00Z writes, if a member was modified at `old`.
std::vector<std::string> times_written(std::string_view old) {
  const Profile profile = person_profile();
  const rdf::Quads quads =
      test::trig(fmt::format(":a a person:Person . :b a person:Person ; <{}> '{}'^^xsd:dateTime .",
                             profile.modified.value(), old));
  const Plan plan = plan_merge(snapshot_of(profile, quads), {"12", {test::ex("a"), test::ex("b")}},
                               Moment(std::chrono::seconds(1'800'000'000)));
  std::vector<std::string> times;
  for (const rdf::Quad& quad : plan.change.add) {
    if (quad.predicate == profile.modified) times.emplace_back(quad.object.value());
  }
  return times;
}

TEST(TimeOfAMerge, IsTheOneThatThePlanIsGiven) {
  for (const char* old : {"2024-01-01T10:00:00Z", "2999-01-01T10:00:00Z", "soon"}) {
    EXPECT_THAT(times_written(old), testing::ElementsAre("2027-01-15T08:00:00Z"));
  }
}

TEST(TimeOfAMerge, IsNeverInTheSecondOfTheOneThatItReplaces) {
  for (const char* old : {"2027-01-15T09:00:00+01:00", "2027-01-15T08:00:00.700Z"}) {
    EXPECT_THAT(times_written(old), testing::ElementsAre("2027-01-15T08:00:01Z"));
  }
}

}  // namespace
}  // namespace reconciler::merge
