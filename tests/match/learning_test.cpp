#include <fmt/format.h>
#include <gtest/gtest.h>

#include "match/sample.hpp"
#include "reconciler/match/accuracy.hpp"

// Files in which matches could be taken for relatives, or relatives for matches.
namespace reconciler::match {
namespace {

std::string three_words(std::mt19937& random) {
  return random_word(random, 20).insert(6, " ").insert(14, " ");
}

TEST(Learning, APersonsManyGiftsAreNotThoseOfNamesakes) {
  std::mt19937 random(1);
  std::string text = "first_name,last_name,street,employer,fund\n";
  Labels truth;
  for (uint32_t person = 0; person < 400; ++person) {
    const std::string own = fmt::format("{},{},{} {} Road", random_word(random, 6),
                                        random_word(random, 8), person, random_word(random, 7));
    const std::string employer = random_word(random, 9);
    for (uint32_t gift = 0; gift <= person % 6; ++gift) {
      text += fmt::format("{},{},fund {}\n", own, random() % 6 == 0 ? "self" : employer,
                          std::string(4, static_cast<char>('a' + (person + gift / 2) % 26)));
      truth.push_back(person);
    }
  }
  EXPECT_GT(measure_accuracy(truth, clusters_of({text})).f1, 0.97);
}

TEST(Learning, OneNoisyColumnDoesNotMakeEveryMatchABranch) {
  std::mt19937 random(2);
  std::string text = "title,authors,venue,note\n";
  Labels truth;
  for (uint32_t paper = 0; paper < 100; ++paper) {
    const std::string own = three_words(random) + "," + three_words(random);
    const std::array venues = {random_word(random, 9), random_word(random, 9)};
    const std::array notes = {random_word(random, 9), random_word(random, 9)};
    for (uint32_t citation = 0; citation <= paper % 12; ++citation) {
      const auto one_of = [&](const auto& two) {
        return random() % 4 == 0 ? "" : two[random() % 5 == 0];
      };
      std::string slipped = own;
      if (random() % 2 == 0) slipped.erase(1 + random() % 4, 1);
      const std::string venue = one_of(venues), note = one_of(notes);
      text += fmt::format("{},{},{}\n", slipped, venue, note);
      truth.push_back(paper);
    }
  }
  EXPECT_GT(measure_accuracy(truth, clusters_of({text})).f1, 0.85);
}

/// Each song is listed twice, with lengths that never agree.
TEST(Learning, ADifferenceThatLiesOnlyAcrossSourcesIsOneOfFormat) {
  constexpr size_t kSongs = 300;
  std::mt19937 random(3);
  const std::string header = "title,artist,length\n";
  std::string seconds, minutes;
  for (size_t song = 0; song < kSongs; ++song) {
    const std::string own = three_words(random) + "," + random_word(random, 8);
    const size_t length = 100 + song % 200;
    seconds += fmt::format("{},{}\n", own, length);
    minutes += fmt::format("{},{}m{}\n", own, length / 60, length % 60);
  }
  const auto entities = [](std::initializer_list<std::string> sources) {
    return match(Sample(sources).records).clustering.cluster_count;
  };
  EXPECT_EQ(entities({header + seconds, header + minutes}), kSongs);
  // In one list they may as well be two editions.
  EXPECT_EQ(entities({header + seconds + minutes}), 2 * kSongs);
}

TEST(Learning, AColumnThatAlwaysDiffersNamesVariantsUnlessItIsTheSystem) {
  const auto entities = [](const std::string& column, size_t products) {
    std::mt19937 random(5);
    std::string text = "title,brand," + column + "\n";
    for (size_t product = 0; product < products; ++product) {
      const std::string own = three_words(random) + "," + random_word(random, 8);
      text += fmt::format("{0},tablet\n{0},tablet coated\n{0},capsule\n", own);
    }
    return match(Sample({text}).records).clustering.cluster_count;
  };
  for (const size_t products : {10, 100, 1000}) {
    EXPECT_EQ(entities("form", products), 3 * products);
    EXPECT_EQ(entities("source", products), 3 * products);
    EXPECT_EQ(entities("source_system", products), products);
  }
}

TEST(Learning, ARegisterFullOfSisterFirmsHasNoDuplicates) {
  for (const int groups : {20, 200, 600}) {
    std::mt19937 random(6);
    std::string text = "company,street\n";
    for (int group = 0; group < groups; ++group) {
      const std::string name = random_word(random, 14).insert(7, " ");
      const std::string street = fmt::format("{} {} Road", group, random_word(random, 8));
      for (const std::string& word : {std::string(), std::string("Midco"), std::string("Bidco"),
                                      "(" + random_word(random, 7) + ")"})
        text += fmt::format("{} {} Ltd,{}\n", name, word, street);
    }
    EXPECT_EQ(match(Sample({text}).records).clustering.cluster_count, 4 * groups);
  }
}

TEST(Learning, AsManyTwinsAsARegisterHasDoNotTeachThatGivenNamesSlip) {
  constexpr size_t kTwins = 20;
  Crowd crowd(1000, 3, 8);
  std::string text(Crowd::kHeader);
  for (size_t i = 0; i < kTwins; ++i) {
    const std::string rest = fmt::format("{},{}0314,ashby,{}\n", random_word(crowd.random, 8),
                                         1950 + i, 460'000'000 + 7919 * i);
    text += fmt::format("a{0},tim,{1}b{0},tom,{1}", i, rest);
  }
  for (const std::string& row : crowd.rows) text += row;
  const Labels clusters = clusters_of({text});
  for (size_t i = 0; i < kTwins; ++i) EXPECT_NE(clusters[2 * i], clusters[2 * i + 1]) << i;
}

TEST(Learning, ChainsSpreadOverTwoSourcesStayApart) {
  std::mt19937 random(4);
  std::array<std::string, 2> sources = {"company,street,phone\n", "company,street,phone\n"};
  for (int chain = 0; chain < 60; ++chain) {
    const std::string name = three_words(random);
    for (int branch = 0; branch < 6; ++branch) {
      sources[random() % 2] += fmt::format("{},{} {} Road,555 301 {}\n", name, 1 + random() % 99,
                                           random_word(random, 8), 1000 + 37 * chain);
    }
  }
  EXPECT_EQ(match(Sample({sources[0], sources[1]}).records).clustering.cluster_count, 360);
}

}  // namespace
}  // namespace reconciler::match
