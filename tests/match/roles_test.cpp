#include <gtest/gtest.h>

#include "match/sample.hpp"

namespace reconciler::match {
namespace {

std::string roles_in(const std::string& text, const Settings& settings = {}) {
  const Model model = learn(Sample({text}).records, settings);
  std::string names;
  for (const ColumnRole& entry : model.roles())
    (names += names.empty() ? "" : " ") += name_of(entry.role);
  return names;
}

TEST(Roles, ComeFromHeadersInSeveralLanguages) {
  const std::string row = "\n1,Ada,Byron,10/12/1815,Ockham,1000\n";
  for (const std::string header : {"rec_id,firstName,Last Name,DOB,birth_place,zip",
                                   "ID,voornaam,naam,geboortedatum,woonplaats,postcode",
                                   "id,Prénom,Nom,date de naissance,ville,code postal",
                                   "id,Vorname,Nachname,Geburtstag,Ort,PLZ",
                                   "id,nombre,apellido,fecha_nacimiento,ciudad,cp"}) {
    EXPECT_EQ(roles_in(header + row), "id given_name family_name birth_date place postcode")
        << header;
  }
}

TEST(Roles, ComeFromValuesUnderOpaqueHeaders) {
  EXPECT_EQ(roles_in("a,b,c,d,e,f,g,h\n"
                     "Mary,1961-04-02,2024-01-05,F,12 Larch Road,m@x.example,+32 9 233 41 17,4.5\n"
                     "Peter,1970-06-12,2023-11-30,M,Kerkstraat 8,p@x.example,09 233 41 18,12.25\n"),
            "given_name birth_date date gender address email phone number");
}

TEST(Roles, ANameIsAPersonsOnlyIfItsValuesAre) {
  EXPECT_EQ(roles_in("name,by,bm,bd\nMary Ann Lee,1961,4,2\n"),
            "full_name birth_year birth_month birth_day");
  EXPECT_EQ(roles_in("name,phone_type\nBlue Lotus Cafe,mobile\n"), "name text");
}

TEST(Roles, AYearOnItsOwnIsNoBirthYear) {
  EXPECT_EQ(roles_in("title,year\nDune Messiah,1969\n"), "name year");
  EXPECT_EQ(roles_in("title,date\nDune Messiah,(1969).\nDune,June 1965\n"), "name year");
  EXPECT_EQ(roles_in("title,date\nDune Messiah,1969-10-15\n"), "name date");
}

TEST(Roles, ANameBesideAPartOfOneIsWholeOnlyIfItHoldsThatPart) {
  EXPECT_EQ(roles_in("Nom de l'élu,Prénom\nVautrin,Philippe\n"), "family_name given_name");
  EXPECT_EQ(roles_in("nombre,apellidos\nJosé Luis,Arribas\n"), "given_name family_name");
  EXPECT_EQ(roles_in("name,surname\nJosé Arribas,Arribas\n"), "full_name family_name");
  EXPECT_EQ(roles_in("first,last,stage name\nAnn,Lee,Zora\n"), "given_name family_name other_name");
}

TEST(Roles, ContactsWithJobsAreTheSubject) {
  EXPECT_EQ(roles_in("company,contact,job title\nTarbuck Ltd,Wei Zhang,Engineer\n"),
            "other_name full_name text");
}

TEST(Roles, ReadAgesWebsitesYearsAndDegrees) {
  const auto joins = [](const std::string& text) { return clusters_of({text}) == Labels{0, 0}; };
  const std::string walter = "Walter,Hollifield,212 Old Mill Rd,";
  const std::string at_71 = "first,last,street,age\n" + walter + "71\n" + walter;
  EXPECT_TRUE(joins(at_71 + "72\n"));
  EXPECT_FALSE(joins(at_71 + "43\n"));
  const std::string birds = "company,website\nCoastal Birds Society,https://www.cbs.example/\n";
  EXPECT_TRUE(joins(birds + "CBS,cbs.example\n"));
  EXPECT_FALSE(joins(birds + "CBS,cbs.example.org\n"));
  const std::string film = "title,year\nRocket Summer II,1987\nRocket Summer 2,";
  EXPECT_TRUE(joins(film + "'87\n"));
  EXPECT_FALSE(joins(film + "1988\n"));
  const std::string town = "label,lat,lon\nKafr Zaytun,35.5125,36.6042\nKafr Zaytun,";
  EXPECT_TRUE(joins(town + "35°30′45″N,36°36′15″E\n"));
  EXPECT_FALSE(joins(town + "35°10′45″N,36°36′15″E\n"));
}

TEST(Roles, ACodeThatNeverRepeatsIsTheId) {
  std::string text = "email,colour,ref\n";
  for (int row = 0; row < 30; ++row) text += "a@x.example,red,k-" + std::to_string(row) + "\n";
  EXPECT_EQ(roles_in(text), "email variant id");
}

TEST(Roles, CodesInFrontOfANameAreTheIdOfAFewRowsToo) {
  EXPECT_EQ(roles_in("codice,nome,cognome\n1,Lucia,Rossi\n2,Marco,Bianchi\n"),
            "id given_name family_name");
  EXPECT_EQ(roles_in("number,street\n1,Kerkstraat\n2,Kerkstraat\n"), "text address");
}

TEST(Roles, CanBeOverridden) {
  EXPECT_EQ(
      roles_in("id,code,phone\n1,x,2\n", {.roles = {{"Code", Role::Id}, {"phone", Role::Ignore}}}),
      "ignore id ignore");
}

}  // namespace
}  // namespace reconciler::match
