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
    EXPECT_EQ(rrn_scheme().key_of(number), number);
  }
  EXPECT_TRUE(is_rrn("00201015672"));
}

TEST(Key, SeparatorsDoNotCount) {
  for (const char* text : {"71.04.12-123.66", " 710412 123 66\r\n", "71/04/12/123/66",
                           "71.04.12\u2013123.66", "710412\u00A0123\u202F66"}) {
    EXPECT_EQ(rrn_scheme().key_of(text), "71041212366") << text;
  }
}

TEST(Key, LostZerosAreRestoredOnlyIfTheCheckDigitsAgree) {
  EXPECT_EQ(rrn_scheme().key_of("1010100126"), "01010100126");
  EXPECT_EQ(rrn_scheme().key_of("1010100127"), "1010100127");
  EXPECT_EQ(no_scheme().key_of("1010100126"), "1010100126");
  EXPECT_EQ(rrn_scheme().key_of("196"), "196");  // Although 00000000196 has the right check.
}

TEST(Key, APlaceholderIsNoKey) {
  for (const char* text : {"", " - ", "onbekend", "00000000000", "99.99.99-999.99", "0"}) {
    EXPECT_EQ(rrn_scheme().key_of(text), std::nullopt) << text;
    EXPECT_EQ(no_scheme().key_of(text), std::nullopt) << text;
    EXPECT_THAT(rrn_scheme().usual_spellings(text), testing::IsEmpty());
  }
}

TEST(Key, TheUsualSpellingsComePlainAndTyped) {
  const rdf::Terms literals = rrn_scheme().usual_spellings("010101 001 26");
  std::set<std::string_view> texts;
  for (const rdf::Term& literal : literals) texts.insert(literal.value());
  EXPECT_THAT(texts, ElementsAre("01.01.01-001.26", "010101 001 26", "01010100126", "1010100126"));
  EXPECT_EQ(rdf::TermSet(literals.begin(), literals.end()).size(), 8);
}

TEST(Key, WithoutASchemeItIsAsWritten) {
  for (const KeyScheme* scheme : {&no_scheme(), &exact_scheme()}) {
    for (const char* text : {"1-23", "12-3", "Abc", "11", "http://example.org/x"}) {
      EXPECT_EQ(scheme->key_of(text), text);
      EXPECT_TRUE(scheme->is_valid(text)) << text;
    }
  }
  EXPECT_EQ(exact_scheme().key_of("n/a"), "n/a");
  EXPECT_FALSE(exact_scheme().is_valid("n/a"));
}

TEST(Key, AnEnterpriseNumberMayBeAVatNumberOrLackItsZero) {
  for (const char* text : {"0712.345.630", "BE0712345630", "be 0712 345 630", "712345630"}) {
    EXPECT_EQ(kbo_scheme().key_of(text), "0712345630") << text;
  }
  EXPECT_TRUE(kbo_scheme().is_valid("0712345630"));
  EXPECT_FALSE(kbo_scheme().is_valid("0712345631"));
  EXPECT_EQ(kbo_scheme().key_of("BE0000000000"), std::nullopt);
}

TEST(Key, AnEmailAddressKeepsItsDotsAndLosesItsCase) {
  for (const char* text : {" A.b@Example.org\n", "MAILTO:a.b%40example.org?subject=Hi"}) {
    EXPECT_EQ(email_scheme().key_of(text), "a.b@example.org") << text;
  }
  EXPECT_EQ(email_scheme().key_of("none"), std::nullopt);
  for (const char* key : {"@example.org", "a@b", "a@b.org, c@d.org"}) {
    EXPECT_FALSE(email_scheme().is_valid(key)) << key;
  }
  EXPECT_THAT(email_scheme().usual_spellings("a@b.org"),
              testing::Contains(rdf::Term::iri("mailto:a@b.org")));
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
                                  rrn_scheme());
  ASSERT_EQ(groups.size(), 2);
  EXPECT_THAT(groups[0].members, ElementsAre(ex("a"), ex("b")));
  EXPECT_EQ(groups[1].key, "12");
}

}  // namespace
}  // namespace reconciler::merge
