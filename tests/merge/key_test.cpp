#include "reconciler/merge/key.hpp"

#include <gmock/gmock.h>

#include <set>

#include "reconciler/merge/group.hpp"
#include "support/quads.hpp"

namespace reconciler::merge {
namespace {

using testing::ElementsAre;

TEST(Key, CheckDigitsCoverBothCenturiesAndBisNumbers) {
  for (const char* valid : {"71041212366", "01010100126", "71441212355", "71000000135"}) {
    EXPECT_TRUE(is_rrn(valid)) << valid;
  }
  for (const char* invalid : {"71041212367", "7104121236", "710412123660", "7104121236x", ""}) {
    EXPECT_FALSE(is_rrn(invalid)) << invalid;
  }
}

TEST(Key, TheDateAndTheSerialMustBePossible) {
  const auto checked = [](int64_t stem) { return fmt::format("{:09}{:02}", stem, 97 - stem % 97); };
  for (const int64_t stem : {711231001, 710000001, 712000001, 713231001, 715231999}) {
    EXPECT_TRUE(is_rrn(checked(stem))) << stem;
    EXPECT_EQ(is_bis(checked(stem)), stem >= 712000000) << stem;
  }
  for (const int64_t stem : {711312001, 713312001, 715312001, 716012001, 710432001, 710412000}) {
    EXPECT_FALSE(is_rrn(checked(stem)) || is_bis(checked(stem))) << stem;
  }
}

TEST(Key, AnEnterpriseNumberGetsNoZero) {
  // With a zero, the last two would be a valid BIS number from 1900.
  for (const std::string number : {"0712345630", "0201015672", "201015672"}) {
    EXPECT_EQ(key_of(number, KeyCheck::Rrn), number);
  }
  EXPECT_TRUE(is_rrn("00201015672"));
}

TEST(Key, SeparatorsDoNotCount) {
  for (const char* text : {"71.04.12-123.66", " 710412 123 66\r\n", "71/04/12/123/66",
                           "71.04.12\u2013123.66", "710412\u00A0123\u202F66"}) {
    EXPECT_EQ(key_of(text, KeyCheck::Rrn), "71041212366") << text;
  }
}

TEST(Key, LostZerosAreRestoredOnlyIfTheCheckDigitsAgree) {
  EXPECT_EQ(key_of("1010100126", KeyCheck::Rrn), "01010100126");
  EXPECT_EQ(key_of("1010100127", KeyCheck::Rrn), "1010100127");
  EXPECT_EQ(key_of("1010100126", KeyCheck::None), "1010100126");
  EXPECT_EQ(key_of("196", KeyCheck::Rrn), "196");  // Although 00000000196 has the right check.
}

TEST(Key, APlaceholderIsNoKey) {
  for (const char* text : {"", " - ", "onbekend", "00000000000", "99.99.99-999.99", "0"}) {
    EXPECT_EQ(key_of(text, KeyCheck::Rrn), std::nullopt) << text;
    EXPECT_EQ(key_of(text, KeyCheck::None), std::nullopt) << text;
    EXPECT_THAT(usual_spellings(text, KeyCheck::Rrn), testing::IsEmpty());
  }
}

TEST(Key, TheUsualSpellingsComePlainAndTyped) {
  const rdf::Terms literals = usual_spellings("010101 001 26", KeyCheck::Rrn);
  std::set<std::string_view> texts;
  for (const rdf::Term& literal : literals) texts.insert(literal.value());
  EXPECT_THAT(texts, ElementsAre("01.01.01-001.26", "010101 001 26", "01010100126", "1010100126"));
  EXPECT_EQ(rdf::TermSet(literals.begin(), literals.end()).size(), 8);
}

TEST(Groups, ValidKeysComeFirstAndAStaffNumberOfStrangersIsNone) {
  using test::ex;
  const auto groups = find_groups({{"12", ex("x")},
                                   {"12", ex("y")},
                                   {"71041212366", ex("a")},
                                   {"71.04.12-123.66", ex("b")},
                                   {"01010100126", ex("c")},
                                   {"1010100126", ex("c")},
                                   {"P-7", ex("a")},
                                   {"P-7", ex("c")}},
                                  KeyCheck::Rrn);
  ASSERT_EQ(groups.size(), 2);
  EXPECT_THAT(groups[0].members, ElementsAre(ex("a"), ex("b")));
  EXPECT_EQ(groups[1].key, "12");
}

}  // namespace
}  // namespace reconciler::merge
