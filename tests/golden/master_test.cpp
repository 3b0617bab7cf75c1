#include "reconciler/golden/master.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "match/sample.hpp"
#include "reconciler/base/error.hpp"

namespace reconciler::golden {
namespace {

using match::Sample;

match::Settings settings_from(std::string_view toml) {
  return match::read_settings(config::Section::parse(toml).section("match"));
}

Master master_of(const Sample& sample, std::string_view toml = "") {
  std::vector<uint32_t> rows(sample.records.size());
  std::iota(rows.begin(), rows.end(), 0);
  return MasterBuilder(sample.records, settings_from(toml).master, "id").build(rows);
}

std::string values_of(std::initializer_list<std::string> sources, std::string_view toml = "") {
  const Sample sample(sources);
  return master_json(sample.records, master_of(sample, toml));
}

TEST(Master, TakesTheMajorityAndKnowsItsOrigins) {
  const Master master = master_of(Sample({"id,name\n3,JAMES\n1,JIM\n2, JAMES\n"}));
  EXPECT_EQ(master.fields.at(0).values.at(0).text, "JAMES");
  EXPECT_THAT(master.fields[0].values[0].origins, testing::ElementsAre(2, 0));
}

TEST(Master, SpellingsOfOneValueVoteTogether) {
  const Master master =
      master_of(Sample({"id,name\n1,Veldhuis\n2,Veldhuis\n3,VELTHUIS\n4,Velthuis\n5,Velthuis\n"}));
  EXPECT_EQ(master.fields.at(0).values.at(0).text, "Velthuis");
}

TEST(Master, FirstMeansBySourceThenId) {
  EXPECT_EQ(values_of({"id,v\n10,b\n9,a\n2,\n", "id,v\n1,c\n"}, "match.selector = 'selectFirst'"),
            R"({"v":"a"})");
}

TEST(Master, PlaceholdersLoseToAnyValue) {
  EXPECT_EQ(values_of({"id,dob,note\n1,1900-01-01,n/a\n2,1900-01-01,\n3,1968-07-28,\n"}),
            R"({"dob":"1968-07-28","note":"n/a"})");
}

TEST(Master, SourcesCanBeWeighted) {
  EXPECT_EQ(values_of({"id,v\n1,a\n2,a\n", "id,v\n1,b\n"}, "match.source_weights.source1 = 2.5"),
            R"({"v":"b"})");
}

TEST(Master, EachFieldHasItsSelector) {
  EXPECT_EQ(values_of({"id,a,b,c,d,seen\n1,x,1,Al,old,12/31/2020\n2,y,2,Alan,new,01/02/2021 "
                       "17:00\n3,x,,A,mid,01/02/2021 9:30\n"},
                      R"([match]
                      recency_field = "seen"
                      [match.truth_fields]
                      a = "selectDistinct"
                      b = "selectAverage"
                      c = "selectLongest"
                      d = "selectMostRecent")"),
            R"({"a":["x","y"],"b":1.5,"c":"Alan","d":"new","seen":"12/31/2020"})");
}

TEST(Master, TheMostRecentIsTheLatestInAnyZone) {
  EXPECT_EQ(values_of({"id,v,seen\n1,old,2024-03-01T10:00:00+02:00\n2,new,2024-03-01T09:00:00Z\n"},
                      "match = {recency_field = 'seen', selector = 'selectMostRecent'}"),
            R"({"v":"new","seen":"2024-03-01T09:00:00Z"})");
}

TEST(Master, KeepsTheNestingAndTypesOfDocuments) {
  EXPECT_EQ(
      values_of(
          {R"([{"id": 1, "name": {"first": "Ada"}, "tags": ["a", "b"]}, {"id": 2, "age": 36, "name": "A. Byron"}])"}),
      R"({"name":{"first":"Ada"},"tags":["a","b"],"age":36,"name.value":"A. Byron"})");
}

TEST(Master, SourcesAreUnaltered) {
  const Sample sample({"[{\"n\": 1.50,\n \"s\": \"a\\nb\"}]", "n,s\n 1,\"a\"\"b\"\n"});
  EXPECT_EQ(source_json(sample.records, 0), R"({"n": 1.50, "s": "a\nb"})");
  EXPECT_EQ(source_json(sample.records, 1), R"({"n":" 1","s":"a\"b"})");
}

TEST(Settings, MistakesAreNamed) {
  for (const auto& [toml, message] : std::vector<std::pair<std::string, std::string>>{
           {"match.distance_fields = {a = 0.5, b = 0.6}", "add up to 1, not 1.1"},
           {"match.distance_threshold = 0.2", "needs distance_fields"},
           {"match.truth_fields.a = 'selectBest'", "must be selectMajority"},
           {"match.truth_fields.a = 'selectMostRecent'", "recency_field"},
           {"match.roles.a = 'nickname'", "given_name"},
           {"match.treshold = 1", "treshold"}}) {
    const std::string text = toml;
    EXPECT_THAT([&] { settings_from(text); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
  }
}

}  // namespace
}  // namespace reconciler::golden
