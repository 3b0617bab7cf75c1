#include <gmock/gmock.h>

#include "../../src/dedupe/grouping.hpp"
#include "../../src/dedupe/scan.hpp"
#include "run_dedupe.hpp"
#include "support/scratch.hpp"

namespace reconciler::dedupe {
namespace {

using test::FailsWith;
using testing::ElementsAre;
using testing::HasSubstr;

std::string removed(std::string_view text, Given given = {}) {
  given["action"] = "remove";
  return run_dedupe(text, given);
}

TEST(Dedupe, FlagsEachKindWithTheRowsItRepeats) {
  EXPECT_EQ(run_dedupe("id,k,v\na,1,x\nb,1,y\nb,1,y\nc,1,z\nd,2,x\n", {{"key", " K"}}),
            "id,k,v,isDuplicate,duplicateType,duplicateOf\n"
            "a,1,x,0,,\nb,1,y,1,2,a\nb,1,y,1,1,b\nc,1,z,1,2,a|b\nd,2,x,0,,\n");
}

TEST(Dedupe, EveryMemberHasItsGroupWhateverItsKind) {
  const std::string grouped =
      run_dedupe("k,v\n3,x\n1,x\n2,x\n2,y\n1,y\n1,y\n", {{"key", "k"}, {"action", "group"}});
  EXPECT_EQ(grouped,
            "k,v,isDuplicate,duplicateType,duplicateOf,duplicateGroup\n"
            "3,x,0,,,\n1,x,0,,,1\n2,x,0,,,2\n2,y,1,2,3,2\n1,y,1,2,2,1\n1,y,1,1,5,1\n");
  EXPECT_EQ(run_dedupe(grouped, {{"key", "k"}, {"action", "group"}}), grouped);
}

TEST(Dedupe, ExtractsOnlyTheGroupsWithTheKeptRowFirst) {
  const Given extract = {{"action", "extract"}, {"key", "k"}, {"keep", "last"}};
  EXPECT_EQ(run_dedupe("k;v\r\n1;a\r\n2;b\r\n3;c\r\n\r\n2;d\r\n1;e", extract),
            "k;v;isDuplicate;duplicateType;duplicateOf;duplicateGroup\r\n"
            "1;e;0;;;1\r\n1;a;1;2;5;1\r\n2;d;0;;;2\r\n2;b;1;2;4;2\r\n");
  const std::string kept =
      R"({"k":1,"isDuplicate":0,"duplicateType":null,"duplicateOf":"","duplicateGroup":1})";
  const std::string copy =
      R"({"k":1,"isDuplicate":1,"duplicateType":1,"duplicateOf":"3","duplicateGroup":1})";
  EXPECT_EQ(run_dedupe(R"([{"k":1}, {"k":2}, {"k":1}])", extract), "[" + kept + ",\n" + copy + "]");
  EXPECT_EQ(run_dedupe("{\"k\":1}\n{\"k\":2}\n{\"k\":1}", extract), kept + "\n" + copy + "\n");
  EXPECT_EQ(run_dedupe(R"([{"k":1}, {"k":2}])", extract), "[]");
}

TEST(Dedupe, AUsersOwnGroupColumnIsCompared) {
  EXPECT_EQ(removed("k,duplicateGroup\n1,a\n1,b\n"), "k,duplicateGroup\n1,a\n1,b\n");
}

TEST(Dedupe, ComparesCellsAndNotSpelling) {
  EXPECT_EQ(removed("x,y\n1,23\n12,3\n\"1\",23\r\na,\na\n,a\n"), "x,y\n1,23\n12,3\na,\n,a\n");
}

TEST(Dedupe, FlaggingAgainChangesNothing) {
  for (const char* text : {"x;y\n1;2\n1;2\n", "[{\"x\":1}, {\"x\":1}]", "{\"x\":1}\n{\"x\":1}\n"}) {
    EXPECT_THAT(run_dedupe(text), HasSubstr("isDuplicate"));
    EXPECT_EQ(run_dedupe(run_dedupe(text)), run_dedupe(text));
  }
}

TEST(Dedupe, ListsAtMostTheFirstHundred) {
  std::string text = "x\n";
  for (int row = 0; row < 150; ++row) text += "a\n";
  EXPECT_THAT(run_dedupe(text), testing::EndsWith("|98|99|100\n"));
}

TEST(Dedupe, AnIdNeverBecomesAFormula) {
  EXPECT_THAT(run_dedupe("id\n=A1\n=A1\n"), testing::EndsWith("=A1,1,1,'=A1\n"));
}

TEST(Dedupe, AnEmptyKeyCellMatchesOnlyWhenAsked) {
  const std::string text = "k,v\n ,1\n ,2\n";
  EXPECT_EQ(removed(text, {{"key", "k"}}), text);
  EXPECT_THAT(run_dedupe(text, {{"key", "k"}, {"action", "report"}}), HasSubstr("2 rows have an"));
  EXPECT_EQ(removed(text, {{"key", "k"}, {"blanks", "match"}}), "k,v\n ,1\n");
}

TEST(Dedupe, FindsTheDefaultKeyHoweverItIsSpelled) {
  const std::string kept = "n,Locality,Scientific name,recorded_by, EVENTDATE\n1,a,b,c,d\n";
  EXPECT_EQ(removed(kept + "2,a,b,c,d\n"), kept);
}

TEST(Dedupe, IgnoresAndFolds) {
  EXPECT_EQ(removed("n,name\n1,Zoë  Ek\n2, ZOE EK\n3,Zoe Ik\n",
                    {{"ignore", "n"}, {"fold", "case,accents,spacing"}}),
            "n,name\n1,Zoë  Ek\n3,Zoe Ik\n");
}

TEST(Dedupe, KeepsTheGreatestNumberDateOrText) {
  const auto greatest = [](const std::vector<std::string>& values) {
    std::string text = "k;v\n";
    for (const std::string& value : values) text += "a;" + value + "\n";
    const std::string kept = removed(text, {{"key", "k"}, {"keep", "max:v"}});
    return kept.substr(6, kept.size() - 7);
  };
  EXPECT_EQ(greatest({"9", "", "10,5", "-20"}), "10,5");
  EXPECT_EQ(greatest({"28/01/2020", "02/03/2020", "03/02/2020"}), "02/03/2020");
  EXPECT_EQ(greatest({"1/28/2020 11:00 AM", "1/28/2020 1:00 PM"}), "1/28/2020 1:00 PM");
  EXPECT_EQ(greatest({"2020-01-01T10:00:00+02:00", "2020-01-01T09:00:00Z"}),
            "2020-01-01T09:00:00Z");
  EXPECT_EQ(greatest({"2020-01-01T10:00+0530", "2020-01-01T10:00+0500"}), "2020-01-01T10:00+0500");
  EXPECT_EQ(greatest({"9:30", "1:00 PM", "10:30"}), "1:00 PM");
  EXPECT_EQ(greatest({"b", "c", "a"}), "c");
  EXPECT_EQ(greatest({"v9", "", "v10"}), "v10");
  EXPECT_EQ(greatest({"1.200", "9.5"}), "9.5");
  EXPECT_THAT([&] { greatest({"950", "1.200"}); }, FailsWith("line 3"));
  EXPECT_THAT([&] { greatest({"02/03/2020", "03/02/2020"}); }, FailsWith("a day or a month"));
  EXPECT_THAT([&] { greatest({"9", "n/a"}); }, FailsWith("line 3"));
}

TEST(Dedupe, AJsonArrayStaysValidWhicheverRecordsGo) {
  const std::string text = "[\n {\"a\":1},\n {\"a\":2},\n {\"a\": 1}\n]\n";
  EXPECT_EQ(removed(text), "[\n {\"a\":1},\n {\"a\":2}\n]\n");
  EXPECT_EQ(removed(text, {{"keep", "last"}}), "[\n {\"a\":2},\n {\"a\": 1}\n]\n");
  EXPECT_EQ(removed("[]"), "[]");
}

TEST(Dedupe, AJsonKeyCoversWhatIsNestedInIt) {
  const std::string kept = "{\"n\":{\"a\":1,\"b\":1}}\n{\"n\":{\"a\":1,\"b\":2}}\n";
  EXPECT_EQ(removed(kept + "{\"n\":{\"b\":2,\"a\":1},\"x\":1}\n", {{"key", "n"}}), kept);
}

TEST(Dedupe, AShorterJsonListIsNoEmptyKey) {
  const std::string kept = "{\"p\":[1,2]}\n{\"p\":[1]}\n{\"x\":1}\n{\"x\":2}\n";
  EXPECT_EQ(removed(kept + "{\"p\":[1],\"x\":1}\n", {{"key", "p"}}), kept);
}

TEST(Dedupe, RecordsWrappedInAnObjectAreRefused) {
  EXPECT_THAT([] { removed(R"({"data":[{"a":1},{"a":1}]})"); }, FailsWith("array in its 'data'"));
}

TEST(Dedupe, AKeyCoversEveryColumnOfItsName) {
  const std::string kept = "name,name,x\nAn,Ek,1\nAn,Ik,2\n";
  EXPECT_EQ(removed(kept + "An,Ek,3\n", {{"key", "name"}}), kept);
}

TEST(Dedupe, FindsAColumnAsPeopleWriteIt) {
  const std::string kept = "PRÉNOM,Last name\u00A0,x\nAn,Ek,1\n";
  EXPECT_EQ(removed(kept + "An,Ek,2\n", {{"key", "prénom,last_name"}}), kept);
  EXPECT_THAT([] { removed("a b,a-b\n1,2\n", {{"key", "ab"}}); }, FailsWith("no column 'ab'"));
}

TEST(Dedupe, TakesADelimiterOrItsName) {
  EXPECT_EQ(parse_options({{"delimiter", ";"}}).reading.delimiter, ';');
  EXPECT_EQ(parse_options({{"delimiter", "Tab"}}).reading.delimiter, '\t');
  EXPECT_THAT([] { parse_options({{"delimiter", ":"}}); }, FailsWith("comma, tab"));
}

TEST(Dedupe, RefusesWrongOptions) {
  EXPECT_THAT([] { removed("a\n1\n", {{"key", "b"}}); }, FailsWith("no column 'b'"));
  EXPECT_THAT([] { removed("a\n1\n", {{"ignore", "a"}}); }, FailsWith("nothing to compare"));
  EXPECT_THAT([] { parse_options({{"action", "drop"}}); }, FailsWith("flag, remove, report"));
  EXPECT_THAT([] { parse_options({{"kee", "a"}}); }, FailsWith("no option 'kee'"));
}

TEST(Dedupe, AHashCollisionJoinsNoRows) {
  const table::Reader reader("x,y\n1,23\n12,3\n\"1\",23\n5,6\n\"12\",3\n", "t");
  const Plan plan = make_plan(reader.layout(), {});
  std::vector<Grouping> groupings{{Kind::Strict, group_by_hash(std::vector<uint64_t>(5, 1))}};
  ASSERT_THAT(groupings[0].originals, testing::Each(0));
  verify_groups(reader, scan_rows(reader, plan).rows, plan.comparisons, groupings);
  EXPECT_THAT(groupings[0].originals, ElementsAre(0, 1, 0, 3, 1));
}

}  // namespace
}  // namespace reconciler::dedupe
