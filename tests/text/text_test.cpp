#include <gtest/gtest.h>

#include "reconciler/text/date.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::text {
namespace {

TEST(Fold, KeepsOnlyLettersOfAnyScript) {
  EXPECT_EQ(fold_letters("D'Haën-2"), "dhaen");
  EXPECT_EQ(fold_letters("Straße ﬁ"), "strassefi");
  EXPECT_EQ(fold_letters("ИВАН 王"), "иван王");
  EXPECT_EQ(fold_letters("a\xFF!"), "a");
}

TEST(Fold, SplitsWords) {
  EXPECT_EQ(fold_words(" D'Haen-2,  O'Neil. "), "dhaen 2 oneil");
  EXPECT_EQ(fold_words(" D’Haën-2,  O'Neil. "), "dhaen 2 oneil");
}

TEST(Fold, ErasesOnlyWhatIsAsked) {
  const std::string text = " Zoë\u00A0\t B ";
  EXPECT_EQ(fold(text, {}), text);
  EXPECT_EQ(fold(text, {.letter_case = true}), " zoë\u00A0\t b ");
  EXPECT_EQ(fold(text, {.accents = true}), " Zoe \t B ");
  EXPECT_EQ(fold(text, {.spacing = true}), "Zoë B");
  EXPECT_EQ(fold("É\xFF", {true, true, true}), "e\xFF");
}

TEST(Date, ReadsTheUsualSpellings) {
  for (const auto* text :
       {"1968-07-28", "19680728", "28071968", "28/7/1968", "7-28-68", "28.07.1968", "28 juli 1968",
        "July 28th, 1968", "28-JUL-68", "28JUL1968", "28 de julio de 1968", "1968/7/28 9:30",
        "1968-07-28T23:00:00+02:00", "1968-07-28Z"}) {
    EXPECT_EQ(parse_date(text), (Date{1968, 7, 28})) << text;
  }
  EXPECT_EQ(parse_date("1968"), Date{1968});
  EXPECT_EQ(parse_date("août 1968"), (Date{1968, 8}));
}

TEST(Date, TheOrderDecidesOnlyWhatIsAmbiguous) {
  EXPECT_EQ(parse_date("03/04/1968"), (Date{1968, 4, 3}));
  EXPECT_EQ(parse_date("03/04/1968", DateOrder::MonthFirst), (Date{1968, 3, 4}));
  EXPECT_EQ(parse_date("13/04/1968", DateOrder::MonthFirst), (Date{1968, 4, 13}));
}

TEST(Date, TellsMistypedDatesFromOtherText) {
  EXPECT_EQ(parse_date("1968-02-30"), (Date{1968, 2, 30}));
  EXPECT_FALSE((Date{1968, 2, 30}).exists());
  EXPECT_TRUE((Date{1968, 2, 29}).exists());
  for (const auto* text : {"", ":", "12:30", "May", "12 High Street", "123-456-7890", "12345"}) {
    EXPECT_EQ(parse_date(text), std::nullopt) << text;
  }
}

TEST(Clock, ReadsTimesAsPeopleWriteThem) {
  const auto read = [](std::string_view text) {
    const Clock clock = parse_clock(text);
    return std::pair(clock.seconds, clock.offset);
  };
  EXPECT_EQ(read("2020-01-02"), std::pair(0.0, 0));
  EXPECT_EQ(read("2020-01-02T01:00:15.5-02:30"), std::pair(3615.5, -9000));
  EXPECT_EQ(read("1/2/2020 12:01 AM"), std::pair(60.0, 0));
  EXPECT_EQ(read("1:00 pm"), std::pair(13 * 3600.0, 0));
  EXPECT_EQ(read("0:00:1e99"), std::pair(0.0, 0));
}

TEST(Moment, IsTheSameInEveryZoneAndSpelling) {
  for (const auto* text : {"2024-03-01T00:00:00Z", "2024-03-01T02:00+02:00", "1/3/2024",
                           "2024-02-29 7:00 PM -05:00", "45352"}) {
    EXPECT_EQ(parse_moment(text), 1'709'251'200'000'000) << text;
  }
  EXPECT_LT(parse_moment("2024-03-01T00:00:00.25Z"), parse_moment("2024-03-01T00:00:00.5Z"));
  EXPECT_EQ(parse_moment("2023-02-29"), std::nullopt);
}

TEST(Date, OrderIsThatOfMostDatesWhichShowOne) {
  using Texts = std::vector<std::string_view>;
  EXPECT_EQ(evident_date_order(Texts{"1/2/2020", "2020-12-31", "28 juli 1968", ""}), std::nullopt);
  EXPECT_EQ(evident_date_order(Texts{"1/2/2020", "28.7.68"}), DateOrder::DayFirst);
  EXPECT_EQ(evident_date_order(Texts{"13/2/2020", "7-28-68", "12/31/2020 9:30"}),
            DateOrder::MonthFirst);
}

}  // namespace
}  // namespace reconciler::text
