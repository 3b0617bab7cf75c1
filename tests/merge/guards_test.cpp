#include "reconciler/merge/guards.hpp"

#include <gmock/gmock.h>

#include "snapshot_of.hpp"
#include "support/quads.hpp"

namespace reconciler::merge {
namespace {

struct Described {
  std::string given;
  std::string family;
  std::string born;
  std::string more;  ///< Further predicates and objects, in Turtle.
};

std::string verdict(const std::vector<Described>& persons, const std::string& key = "71041212366") {
  std::string text;
  Group group{key};
  for (const auto& [given, family, born, more] : persons) {
    const std::string name = std::to_string(group.members.size());
    group.members.push_back(test::ex(name));
    text += fmt::format(
        ":{} adms:identifier [ skos:notation '{}' ] ; foaf:givenName '{}' ; foaf:familyName '{}' ;"
        "persoon:heeftGeboorte [ persoon:datum '{}' ] ; {} .",
        name, key, given, family, born, more);
    text += fmt::format(":{} a person:Person .", name);
  }
  const Profile profile = person_profile();
  const auto hold = reason_to_hold(snapshot_of(profile, test::trig(text)), group);
  return hold ? hold->reason : "merge";
}

/// The birth dates differ, so one more difference makes strangers.
bool names_are_alike(Described a, Described b) {
  a.born = "1971-04-12";
  b.born = "1971-12-04";
  return verdict({a, b}) == "merge" && verdict({b, a}) == "merge";
}

TEST(Guards, OneDifferenceMergesAndTwoAreStrangers) {
  EXPECT_EQ(verdict({{"Lies", "Proefmans"}, {"Koen", "Proefmans"}}), "merge");
  EXPECT_EQ(verdict({{"Lies", "Proefmans"}, {"Koen", "Voorbeeld"}}), "strangers");
  EXPECT_EQ(verdict({{"Lies", "", "", "persoon:geslacht :f"},
                     {"Koen", "", "", "<https://data.vlaanderen.be/ns/persoon#geslacht> :m"}}),
            "strangers");
}

TEST(Guards, AnEmptyRecordDoesNotBridgeStrangers) {
  EXPECT_EQ(verdict({{}, {"Lies", "Proefmans"}, {"Koen", "Voorbeeld"}}), "strangers");
}

TEST(Guards, BlanksAndUnreadableDatesAreAbsent) {
  for (const char* born : {"", "onbekend", "1971-02-30", "1971-04-12T00:00:00Z"}) {
    EXPECT_EQ(verdict({{"Lies", "Proefmans", "1971-04-12"}, {"Koen", " - ", born}}), "merge");
  }
}

TEST(Guards, APartOfABirthDateAgreesWithEveryDayInIt) {
  const auto with_birth = [](const char* born) {
    return verdict({{"Lies", "Proefmans", "1971-04-12"}, {"Koen", "Proefmans", born}});
  };
  for (const char* born :
       {"1971-00-00", "1971-04-00", "1971-00-25", "1971", "1971-04", "0000-00-00"}) {
    EXPECT_EQ(with_birth(born), "merge") << born;
  }
  for (const char* born : {"1972-00-00", "1971-05-00", "1972-00-12", "1972", "1971-05"}) {
    EXPECT_EQ(with_birth(born), "strangers") << born;
  }
}

TEST(Guards, NamesAreAlikeAsPeopleTypeThem) {
  EXPECT_TRUE(names_are_alike({"Zoë", "Van den Proef"}, {"ZOE", "vandenproef"}));
  EXPECT_TRUE(names_are_alike({"Lies", "Proefmans"}, {"L.", "Proefmann"}));
  EXPECT_TRUE(names_are_alike({"Lies", "Proefmans"}, {"Liesbeth", "Proefmans"}));
  EXPECT_TRUE(names_are_alike({"Lies", "Proefmans"}, {"Proefmans", "Lies"}));
  EXPECT_TRUE(names_are_alike({"Ελένη", "Пробова"}, {"ΕΛΕΝΗ", "ПРОБОВА"}));
  EXPECT_FALSE(names_are_alike({"Lies", "Proef"}, {"Lies", "Proefmansen"}));
  EXPECT_FALSE(names_are_alike({"Анна", "Пробова"}, {"Иван", "Пробова"}));
  EXPECT_FALSE(names_are_alike({"明", "王"}, {"明", "玉"}));
}

TEST(Guards, AKeyThatFailsItsCheckNeedsElevenDigitsAndFullAgreement) {
  const Described lies{"Lies", "Proefmans"};
  EXPECT_EQ(verdict({lies, lies}, "12345678901"), "merge");
  EXPECT_EQ(verdict({lies, lies}, "123456"), "unchecked-key");
  EXPECT_EQ(verdict({lies, {"Koen", "Proefmans"}}, "12345678901"), "unchecked-key");
  EXPECT_EQ(verdict({lies, {"Lies"}}, "12345678901"), "unchecked-key");
}

TEST(Guards, OnlyASecondValidNumberCounts) {
  EXPECT_EQ(verdict({{}, {.more = "adms:identifier [ skos:notation 'P-7' ]"}}), "merge");
  EXPECT_EQ(verdict({{}, {.more = "adms:identifier [ skos:notation '01010100126' ]"}}),
            "several-keys");
}

TEST(Guards, FiftyPersonsAreTheMost) {
  EXPECT_EQ(verdict(std::vector<Described>(50)), "merge");
  EXPECT_EQ(verdict(std::vector<Described>(51)), "too-large");
}

}  // namespace
}  // namespace reconciler::merge
