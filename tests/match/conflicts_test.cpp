#include <fmt/format.h>
#include <gtest/gtest.h>

#include <functional>

#include "match/sample.hpp"

// Records that look alike, and are not one entity.
namespace reconciler::match {
namespace {

void expect_all_distinct(const std::string& header, const std::function<std::string(int)>& row) {
  for (const int rows : {2, 5, 15, 19, 60, 150}) {
    std::string text = header + "\n";
    for (int i = 0; i < rows; ++i) text += row(i) + "\n";
    EXPECT_EQ(match(Sample({text}).records).clustering.cluster_count, rows) << header;
  }
}

void expect_left_for_review(const std::string& text) {
  const Clustering result = match(Sample({text}).records).clustering;
  EXPECT_EQ(result.cluster, (Labels{0, 1})) << text;
  EXPECT_EQ(result.doubtful.size(), 1) << text;
}

/// The rows of a file whose many duplicates have every kind of slip, so that it lifts objections.
std::string sloppy_rows() {
  std::mt19937 random(7);
  const auto letters = [&](size_t count) { return random_word(random, count); };
  std::string text;
  for (size_t person = 0; person < 400; ++person) {
    const std::string given = letters(6), family = letters(8), street = letters(7);
    const auto add = [&](const std::string& first, const std::string& last, char gender) {
      text +=
          fmt::format("{} {},{},{}-03-{},{} {} Road,Town {},{}@home.example\n", first, last, gender,
                      1930 + person % 70, 10 + person % 19, person, street, person % 40, street);
    };
    add(given, family, "MF"[person % 2]);
    add(person % 4 == 0 ? letters(1) + given.substr(1) : given,
        person % 4 == 1 ? letters(8) : family, "MF"[(person + (person % 50 == 2 ? 1 : 0)) % 2]);
    if (person % 8 == 3) add(given.substr(0, 4) + letters(2), family, "MF"[person % 2]);
  }
  return text;
}

/// Whether two rows are joined, asked about or neither, when they come before `others`.
std::string verdict_on(const std::string& header, const std::string& two,
                       const std::string& others) {
  const Clustering result = match(Sample({header + two + others}).records).clustering;
  if (result.cluster[0] == result.cluster[1]) return "joined";
  const auto is_theirs = [](const ScoredPair& pair) { return pair.first == 0 && pair.second == 1; };
  return std::ranges::any_of(result.doubtful, is_theirs) ? "doubtful" : "apart";
}

std::string verdict_among_slips(const std::string& two) {
  return verdict_on("name,gender,dob,street,city,email\n", two, sloppy_rows());
}

TEST(AmongSlips, TwinsAreAskedAbout) {
  const std::string rest = " Varnam,M,2016-04-09,3 Elm Row,Ashby,varnam@post.example\n";
  const auto verdict = [&](const char* one, const char* other) {
    return verdict_among_slips(one + rest + other + rest);
  };
  for (const auto& [one, other] : {std::pair("Jayden", "Kayden"),
                                   {"Tim", "Tom"},
                                   {"Baby A", "Baby B"},
                                   {"Twin 1", "Twin 2"},
                                   {"Twin One", "Twin Two"},
                                   {"Baby Boy A", "Baby Boy B"}})
    EXPECT_EQ(verdict(one, other), "doubtful") << one;
  EXPECT_EQ(verdict("Jayden", "Jadyen"), "joined");
}

TEST(AmongSlips, OneNameWithTwoGendersNeedsABirthDate) {
  const auto couple = [](const std::string& dob) {
    return fmt::format("Alex Varnam,M,{0},3 Elm Row,Ashby,\nAlex Varnam,F,{0},3 Elm Row,Ashby,\n",
                       dob);
  };
  EXPECT_EQ(verdict_among_slips(couple("")), "doubtful");
  EXPECT_EQ(verdict_among_slips(couple("1980-03-14")), "joined");
}

TEST(AmongSlips, AFamilyNameThatComesFirstIsNoGivenName) {
  const std::string town = ",M,1980-03-14,,Hue,\n", home = ",M,1980-03-14,3 Elm Row,Ashby,\n";
  EXPECT_NE(verdict_among_slips("Nguyen Van An" + town + "Nguyen Van Binh" + town), "joined");
  EXPECT_NE(verdict_among_slips("Wang Wei" + home + "Wang Fang" + home), "joined");
  EXPECT_EQ(verdict_among_slips("Wang Wei" + home + "Wei Wang" + home), "joined");
  EXPECT_EQ(verdict_among_slips("Nguyen Van An" + home + "An Nguyen" + home), "joined");
}

TEST(Conflicts, ColleaguesHaveNearFamilyNames) {
  expect_left_for_review("name,phone\nAnna Pellow,555-100-2000\nAnna Fellows,555-100-2000\n");
  const std::string anna = "name,phone,email\nAnna Pellow,555-100-2000,a.pellow@tarbuck.example\n";
  expect_left_for_review(anna + "Anna Fellows,555-100-2000,a.fellows@tarbuck.example\n");
  expect_left_for_review(anna + "Anna Fellow,555-100-2000,a.fellow@tarbuck.example\n");
  EXPECT_EQ(clusters_of({anna + "Anna Fellows,555-100-2000,a.pellow@tarbuck.example\n"}),
            (Labels{0, 0}));
}

TEST(Conflicts, TheFirmsOfAGroupAreAskedAbout) {
  // Its duplicates add a word or change the legal form, and so teach that matches do.
  std::string others;
  std::mt19937 random(3);
  for (int i = 0; i < 300; ++i) {
    const std::string name = random_word(random, 14).insert(7, " ");
    others += fmt::format("{0}\n{0} Ltd\n{0} Inc\n{0} {1}\n", name, random_word(random, 6));
  }
  const auto verdict = [&](const std::string& other) {
    return verdict_on("company\n", "Tarbuck Pumps Ltd\n" + other + "\n", others);
  };
  for (const char* other :
       {"Tarbuck Pumps Holding Ltd", "Tarbuck Pumps France", "Tarbuck Pumps GmbH"})
    EXPECT_EQ(verdict(other), "doubtful") << other;
  EXPECT_EQ(verdict("Tarbuck Pumps Works"), "joined");
}

TEST(Conflicts, ThePartsAndNamesakesOfABodyAreAskedAbout) {
  std::string others;
  std::mt19937 random(3);
  for (int i = 0; i < 300; ++i) {
    const std::string name = "University of " + random_word(random, 8);
    others += fmt::format("{0},Town {1}\nThe {0},Town {1}\n{0} {2},Town {1}\n", name, i % 30,
                          random_word(random, 6));
  }
  const auto verdict = [&](const std::string& other) {
    return verdict_on("institution,city\n", "University of Wexmoor,Ashby\n" + other + ",Ashby\n",
                      others);
  };
  for (const char* other : {"Wexmoor University Hospital", "Technical University of Wexmoor",
                            "Wexmoor University of the Arts", "University of Wexmoor Holding"})
    EXPECT_NE(verdict(other), "joined") << other;
  EXPECT_EQ(verdict("Wexmoor Univ."), "joined");
}

TEST(Conflicts, BranchesWithOnePhoneAreAskedAboutAmongManyDuplicates) {
  std::string others;
  std::mt19937 random(5);
  for (int i = 0; i < 300; ++i) {
    const std::string name = random_word(random, 14).insert(7, " "),
                      street = random_word(random, 8);
    others += fmt::format("{0},{1} {2} Road,555 301 {3}\n{0} Ltd,{1} {4} Rd,555 301 {3}\n", name, i,
                          street, 1000 + 23 * i, i % 20 == 0 ? random_word(random, 8) : street);
  }
  EXPECT_EQ(verdict_on("company,street,phone\n",
                       "Tarbuck Pumps,3 Elm Row,555 410 2231\n"
                       "Tarbuck Pumps,88 Harbour Lane,555 410 2231\n",
                       others),
            "doubtful");
}

TEST(Conflicts, StrangersAreNearInEverything) {
  EXPECT_EQ(clusters_of({"name,email,city,born\nMia Wobbel,mia@ex.example,Namur,1955-02-03\n"
                         "Mia Zwabbel,miaz@ex.example,Ieper,1955-02-04\n"}),
            (Labels{0, 1}));
  EXPECT_EQ(clusters_of({"name,email\nMia Wobbel,mia@one.example\nMia Quaxel,mia@other.example\n"}),
            (Labels{0, 1}));
  expect_left_for_review(
      "last,first,dob,city\nMoreau,Philippe,1958-02-14,Arcenay\nMorel,Philippe,1958-02-14,Toul\n");
  EXPECT_EQ(clusters_of({"first,last,born\nMarcus,Tull,1961\nMarcus,Tull,1990\n"}), (Labels{0, 1}));
}

TEST(Series, OfInvoicesUsersAndHousesStayApart) {
  using std::to_string;
  expect_all_distinct("invoice,date,customer,amount", [](int i) {
    return "INV-" + to_string(1000 + i) + ",2024-03-" + to_string(1 + i / 6) + ",Cust " +
           "ABCDEFG"[i % 7] + "," + to_string(100 + i * 7 % 50) + ".00";
  });
  expect_all_distinct("name,email", [](int i) {
    return "User " + to_string(i) + ",user" + to_string(i) + "@example.org";
  });
  expect_all_distinct("street,number,postcode,city", [](int i) {
    return (i % 2 == 0 ? "Kerkstraat," : "Molenweg,") + to_string(1 + i / 2) +
           (i % 2 == 0 ? ",9000,Gent" : ",9300,Aalst");
  });
}

TEST(Series, WhoseCodesAreAllThatTellsThemApartStayApart) {
  using std::to_string;
  expect_all_distinct("host,ip,os", [](int i) {
    return "web-" + to_string(i) + ",10.0.0." + to_string(i + 1) + ",linux";
  });
  expect_all_distinct("iban,bank",
                      [](int i) { return "BE6853900754" + to_string(7000 + i) + ",North"; });
}

TEST(Series, OfReadingsDifferByTheirTime) {
  expect_all_distinct("station,time,temp", [](int i) {
    return "North,2024-03-01 " + std::to_string(1 + i / 50) + ":" + std::to_string(10 + i % 50) +
           ",12.5";
  });
  EXPECT_EQ(clusters_of({"station,time\nN,2024-03-01 19:00\nN,2024-03-01 7:00 PM\n"}),
            (Labels{0, 0}));
}

TEST(Series, OfPhonesAreNoTyposUnlessSomethingElseSaysSo) {
  EXPECT_EQ(clusters_of({"phone,plan\n0475123458,basic\n0475123459,basic\n0475123460,basic\n"
                         "+32 475 12 34 58,basic\n"}),
            (Labels{0, 1, 2, 0}));
  EXPECT_EQ(
      clusters_of({"phone,email\n0475123458,ann@home.example\n0475123459,ann@home.example\n"}),
      (Labels{0, 0}));
}

TEST(Conflicts, TwoNationalNumbersAreTwoPeople) {
  const std::string header = "first,last,dob,street,email,national_number\n";
  const std::string jan = "Jan,Peeters,1960-05-06,Kerkstraat 1,jan@home.example,";
  expect_left_for_review(header + jan + "60050612345\n" + jan + "60050698711\n");
  EXPECT_EQ(clusters_of({header + jan + "60050612345\n" + jan + "60.05.06-123.54\n"}),
            (Labels{0, 0}));
  EXPECT_EQ(clusters_of({"first,last,nr\nAnn,Lee,85073003328\nAnn,Lee,61073003328\n"}),
            (Labels{0, 1}));
}

TEST(Conflicts, TitlesAndGenerationsTellNamesApart) {
  const std::string home = ",1 Main St,617 555 0101\n", header = "name,address,phone\n";
  expect_left_for_review(header + "John Smith Jr" + home + "John Smith Sr." + home);
  expect_left_for_review(header + "Mr John Smith" + home + "Mrs John Smith" + home);
  EXPECT_EQ(clusters_of({"first,last,suffix,address,phone\nJohn,Smith,Jr" + home +
                         "John,Smith,III" + home}),
            (Labels{0, 1}));
  EXPECT_EQ(clusters_of({header + "Mr John Smith Sr" + home + "John Smith" + home}),
            (Labels{0, 0}));
  expect_left_for_review(header + "John Smith Jr" + home + "John Smith" + home);
}

TEST(Conflicts, AGivenNameAndBirthDateAreTooLittle) {
  const std::string eve = "first,last,dob,email\nEve,Penny,1980-02-02,eve@home.example\n";
  expect_left_for_review(eve + "Eve,Marsh,1980-02-02,em@work.example\n");
  EXPECT_EQ(clusters_of({eve + "Eve,Marsh,1980-02-02,eve@home.example\n"}), (Labels{0, 0}));
  EXPECT_EQ(clusters_of({"first,last,dob\nAnna,Null,1980-05-05\nAnna,Berg,1980-05-05\n"}),
            (Labels{0, 1}));
}

TEST(Conflicts, AnotherNumberIsAnotherProduct) {
  EXPECT_EQ(clusters_of({"sku,product,brand,price\n"
                         "A1,iPhone 14 128GB,Apple,799\nA2,iPhone 14 256GB,Apple,899\n"
                         "A3,iphone 14 128 GB,Apple,799\nA4,Galaxy S23,Samsung,699\n"
                         "A5,Galaxy S22,Samsung,699\nA6,iPhone 13 128GB,Apple,799\n"}),
            (Labels{0, 1, 0, 2, 3, 4}));
}

TEST(Conflicts, BooksAreNotTheirAuthor) {
  EXPECT_EQ(clusters_of({"title,author,year\nDune,Frank Herbert,1965\n"
                         "Dune Messiah,Frank Herbert,1969\nChildren of Dune,Frank Herbert,1976\n"
                         "Dune,\"Herbert, Frank\",1965\n"}),
            (Labels{0, 1, 2, 0}));
}

TEST(Conflicts, TwinsHaveNearNames) {
  for (const auto& [one, other] : {std::pair("Christian", "Christina"),
                                   {"Alexander", "Alexandra"},
                                   {"Jayden", "Kayden"},
                                   {"Léa", "Léna"},
                                   {"Александр", "Александра"},
                                   {"Baby A", "Baby B"}}) {
    const std::string rest = ",Varnam,2016-04-09,3 Elm Row\n";
    EXPECT_EQ(clusters_of({"first_name,last_name,dob,street\n" + (one + rest) + (other + rest)}),
              (Labels{0, 1}))
        << one;
  }
  expect_left_for_review(
      "name,dob,street\nMaria Luisa Varnam,2016-04-09,3 Elm Row\nMaria Elena Varnam,2016-04-09,3 "
      "Elm Row\n");
}

TEST(Conflicts, AnEndingThatTransliterationAddsIsNoTwins) {
  EXPECT_EQ(clusters_of({"first,last,dob\nराहुल,शर्मा,1975-06-18\nRahul,Sharma,1975-06-18\n"}),
            (Labels{0, 0}));
}

TEST(Conflicts, ALabelIsNoMailbox) {
  const std::string jan = "name,email\nJan Peeters,SMTP:jp@one.example\nJan Quaxel,SMTP:";
  EXPECT_EQ(clusters_of({jan + "quax@other.example\n"}), (Labels{0, 1}));
  EXPECT_EQ(clusters_of({jan + "jp@one.example\n"}), (Labels{0, 0}));
}

TEST(Conflicts, TwinsShareTheRestOfALongName) {
  expect_left_for_review(
      "name,dob,street\nMaria Clara Tavora Lins,2016-04-09,3 Elm Row\n"
      "Maria Eduarda Tavora Lins,2016-04-09,3 Elm Row\n");
}

TEST(Conflicts, NamesakesHaveOtherMothers) {
  expect_left_for_review(
      "name,mother_name,city\nRahul Sharma,Sunita Sharma,Pune\nRahul Sharma,Kavita Sharma,Pune\n");
}

TEST(Conflicts, VariantsAndFlatsAreOtherThings) {
  EXPECT_EQ(clusters_of({"product,size\nNorvik Oxford Shirt,S\nNorvik Oxford Shirt,M\n"}),
            (Labels{0, 1}));
  EXPECT_EQ(clusters_of({"title\nNorvik Camcorder HF10\nNorvik Camcorder HF100\n"}),
            (Labels{0, 1}));
  EXPECT_EQ(
      clusters_of(
          {"street,number,unit,postcode\nLarch Road,12,A,LS1 4AB\nLarch Road,12,B,LS1 4AB\n"}),
      (Labels{0, 1}));
}

TEST(Conflicts, AnAddressInANameCountsOnlyAgainstIt) {
  const Clustering result = match(Sample({"payee\n"
                                          "\"Kickfire Inc, Santa Clara, CA\"\n"
                                          "\"Norvik Inc, Santa Clara, CA\"\n"
                                          "\"Sales Office, Norvik Inc, Santa Clara, CA, USA\"\n"
                                          "\"Norvik Inc, Bangalore, India\"\n"})
                                      .records)
                                .clustering;
  EXPECT_EQ(result.cluster_count, 4);
  ASSERT_EQ(result.doubtful.size(), 1);
  EXPECT_EQ(RowPair(result.doubtful[0].first, result.doubtful[0].second), RowPair(1, 2));
}

TEST(Conflicts, SignsAreNotTidiedAway) {
  EXPECT_EQ(clusters_of({"account,day,balance\nAlpha,Monday,-500\nAlpha,Monday,500\n"}),
            (Labels{0, 1}));
  EXPECT_EQ(clusters_of({"title,year\nC++ Primer,2012\nC# Primer,2012\nC Primer,2012\n"}),
            (Labels{0, 1, 2}));
  EXPECT_EQ(clusters_of({"product\nWater 1.5 l\nWater 15 l\n\"Water 1,5 L\"\n"}),
            (Labels{0, 1, 0}));
}

}  // namespace
}  // namespace reconciler::match
