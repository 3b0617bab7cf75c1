#include <gmock/gmock.h>

#include <set>

#include "match/sample.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/match/accuracy.hpp"
#include "reconciler/match/comparer.hpp"

namespace reconciler::match {
namespace {

const std::string kHome = "first_name,last_name,gender,dob,street,zip,city,phone\n";

TEST(FewRecords, TheBondsAreOneInAnyOrder) {
  std::vector<std::string> rows = {"JAMES,BOND,1968-07-28\n", "JAMES,BONDY,1968-07-28\n",
                                   "JIM,BOND,1968-07-28\n"};
  do {
    EXPECT_EQ(clusters_of({"first_name,last_name,dob\n" + rows[0] + rows[1] + rows[2]}),
              (Labels{0, 0, 0}));
  } while (std::ranges::next_permutation(rows).found);
}

TEST(FewRecords, CopiesMatchWhateverTheyHold) {
  EXPECT_EQ(clusters_of({"a,b\nx,y\nx,y\nz,w\n"}), (Labels{0, 0, 1}));
  EXPECT_EQ(clusters_of({"name\n王伟\n李娜\n王伟\n"}), (Labels{0, 1, 0}));
}

TEST(FewRecords, NoneOrOneIsNoError) {
  EXPECT_EQ(clusters_of({"id,name\n"}), Labels{});
  EXPECT_EQ(clusters_of({"id,name\n1,Ada\n"}), Labels{0});
  EXPECT_EQ(clusters_of({"id\n1\n2\n"}), (Labels{0, 1}));
}

TEST(FewRecords, AFamilyStaysApart) {
  const std::string home = ",12 Larch Road,9000,Gent,09 233 41 17\n";
  EXPECT_EQ(
      clusters_of({kHome + "Walter,Claes,M,1961-04-02" + home + "Irene,Claes,F,1963-11-20" + home +
                   "Walter,Claes,M,1990-08-15" + home + "Nora,Claes,F,1993-02-27" + home +
                   "Elise,Claes,F,1993-02-27" + home + "Elsie,Claes,F,1993-02-27" + home}),
      (Labels{0, 1, 2, 3, 4, 4}));
}

TEST(FewRecords, TwinsAloneStayApart) {
  const std::string rest = ",Claes,F,1993-02-27,12 Larch Road,9000,Gent,09 233 41 17\n";
  EXPECT_EQ(clusters_of({kHome + "Nora" + rest + "Elise" + rest}), (Labels{0, 1}));
  EXPECT_EQ(
      clusters_of({"first_name,last_name,dob\nNora,Claes,1993-02-27\nElise,Claes,1993-02-27\n"}),
      (Labels{0, 1}));
}

TEST(FewRecords, TwinsWithOneMailboxAndConsecutiveNumbersStayApart) {
  const std::string rest = ",Claes,2015-02-27,12 Larch Road,Gent,09 233 41 17,claes@home.example,";
  EXPECT_EQ(clusters_of({"first_name,last_name,dob,street,city,phone,email,ssn\nNora" + rest +
                         "512-44-7031\nElise" + rest + "512-44-7032\n"}),
            (Labels{0, 1}));
}

TEST(FewRecords, ARecordThatFitsBothTwinsDoesNotChainThem) {
  const std::string rest = ",Claes,F,1993-02-27,12 Larch Road,9000,Gent,09 233 41 17\n";
  const Sample sample({kHome + "Nora" + rest + rest + "Elise" + rest});
  const Clustering result = match(sample.records).clustering;
  EXPECT_NE(result.cluster[0], result.cluster[2]);
  EXPECT_LT(result.confidence[1], 0.6);
  EXPECT_FALSE(result.doubtful.empty());
}

TEST(FewRecords, MovesSwapsNicknamesAndSpellingsDoNotHideAMatch) {
  const std::string first =
      kHome + "William,Peeters,M,1975-03-09,4 Mill Street,2000,Antwerp,+32 475 12 34 56\n";
  for (const std::string second :
       {"Bill,Peeters,male,9 March 1975,81 Quay Lane,8400,Ostend,0475/123456\n",
        "PEETERS,WILLIAM,,09/03/1975,4 Mill St.,2000,,\n", "William,Peeters,M,27462,,,,\n",
        "W.,Peters,M,1975-09-03,4 Mill Street,2000,Antwerp,\n"}) {
    EXPECT_EQ(clusters_of({first + second}), (Labels{0, 0})) << second;
  }
}

TEST(FewRecords, NamesakesStayApart) {
  EXPECT_EQ(
      clusters_of({kHome + "John,Smith,M,1961-04-02,3 Elm Road,1000,Brussels,02 511 22 87\n"
                           "John,Smith,M,1988-10-19,70 Dock Street,1000,Brussels,02 640 93 15\n"}),
      (Labels{0, 1}));
}

TEST(FewRecords, BlanksPlaceholdersAndIdsAreNoEvidence) {
  const std::string row = "7,unknown,N/A,1900-01-01,000-000-0000,none@none.example\n";
  EXPECT_EQ(
      clusters_of({"id,first_name,last_name,dob,phone,email\n" + row + row + "8,,,,,\n8,,,,,\n"}),
      (Labels{0, 1, 2, 3}));
}

TEST(FewRecords, AddedNicknamesCount) {
  const std::string text =
      "first_name,last_name,dob\nGiuseppe,Riva,1950-01-09\nBeppo,Riva,1950-01-09\n";
  EXPECT_EQ(clusters_of({text}), (Labels{0, 1}));
  EXPECT_EQ(clusters_of({text}, {.nicknames = {{"Giuseppe", "Beppo"}}}), (Labels{0, 0}));
}

TEST(Sources, OtherHeadersAndShapesAreAligned) {
  EXPECT_EQ(
      clusters_of({"voornaam;naam;geboortedatum\nAnke;Maes;24/05/1980\nPiet;Smet;13/01/1971\n",
                   R"({"name": "Smet, Piet", "birth": {"year": 1971, "month": 1, "day": 13}})"}),
      (Labels{0, 1, 1}));
}

TEST(Sources, OnePerSourceLinksOnlyTheBest) {
  const std::initializer_list<std::string> sources = {
      "first_name,last_name,dob\nAnna,Maes,1980-05-24\nAna,Maes,1980-05-25\n",
      "first_name,last_name,dob\nAnna,Maes,1980-05-24\n"};
  EXPECT_EQ(clusters_of(sources), (Labels{0, 0, 0}));
  EXPECT_EQ(clusters_of(sources, {.one_per_source = true}), (Labels{0, 1, 0}));
}

TEST(Decisions, OutrankTheModel) {
  const std::string text =
      "first_name,last_name,dob\nAnna,Maes,1980-05-24\nAnna,Maes,1980-05-24\nPiet,Smet,1971-01-"
      "13\n";
  EXPECT_EQ(clusters_of({text}, {}, {.together = {{1, 2}}, .apart = {{0, 1}}}), (Labels{0, 1, 1}));
}

TEST(Crowds, AreMatchedAtAnyDuplicateRate) {
  for (const auto& [people, copies] : {std::pair(1500, 2), {600, 5}, {100, 25}}) {
    const Crowd crowd(people, copies, 1);
    const Accuracy accuracy = measure_accuracy(crowd.truth, clusters_of({crowd.text()}));
    EXPECT_GT(accuracy.precision, 0.999) << copies;
    EXPECT_GT(accuracy.recall, 0.97) << copies;
  }
}

TEST(Crowds, WithoutDuplicatesYieldNextToNone) {
  EXPECT_GE(match(Sample({Crowd(3000, 1, 2).text()}).records).clustering.cluster_count, 2997);
}

TEST(Crowds, OpaqueHeadersCostLittle) {
  const Crowd crowd(800, 4, 3);
  const std::string text = "id,a,b,c,d,e\n" + crowd.text().substr(Crowd::kHeader.size());
  EXPECT_GT(measure_accuracy(crowd.truth, clusters_of({text})).f1, 0.99);
}

TEST(Crowds, RowOrderAndThreadsChangeNothing) {
  Crowd crowd(900, 4, 4);
  const Sample sample({crowd.text()});
  const Matching first = match(sample.records, {}, {.threads = 1});
  std::ranges::shuffle(crowd.rows, crowd.random);
  const Sample shuffled({crowd.text()});
  const Matching second = match(shuffled.records, {}, {.threads = 3});

  EXPECT_TRUE(first.model.save() == second.model.save());
  Labels restored(crowd.rows.size());
  for (size_t row = 0; row < restored.size(); ++row) {
    restored[std::stoul(crowd.rows[row])] = second.clustering.cluster[row];
  }
  EXPECT_EQ(measure_accuracy(first.clustering.cluster, restored).f1, 1);
}

TEST(Crowds, AnEntityLargerThanAnyBlockIsFound) {
  std::string text = Crowd(2000, 2, 5).text();
  const size_t before = Sample({text}).records.size();
  for (size_t i = 0; i < 2 * kMaxBlock; ++i) text += "x,Odile,Verbeke,19710304,Namur,081556677\n";
  const Labels labels = clusters_of({text});
  EXPECT_EQ(std::ranges::count(labels, labels[before]), 2 * kMaxBlock);
}

/// Large enough for its candidates to be screened.
TEST(Crowds, ALargeOneKeepsTheMatchesThatItsModelIsSureOf) {
  const Crowd crowd(40'000, 4, 9);
  const Sample sample({crowd.text()});
  bool screened = false;
  const auto watch = [&](std::string_view stage, double) { screened |= stage == "sketching"; };
  const auto [model, clustering] = match(sample.records, {}, {.progress = watch});
  EXPECT_TRUE(screened);
  EXPECT_EQ(cluster(sample.records, model, {}, {.threads = 1}).cluster, clustering.cluster);

  const Comparer comparer(sample.records, model);
  std::set<uint32_t> in_doubt;
  for (const auto& [a, b, probability] : clustering.doubtful) in_doubt.insert({a, b});
  size_t sure = 0, lost = 0;
  for (uint32_t row = 1; row < crowd.rows.size(); ++row) {
    if (crowd.truth[row] != crowd.truth[row - 1]) continue;
    const auto keys = comparer.keys(row);
    if (std::ranges::find_first_of(keys, comparer.keys(row - 1)) == keys.end()) continue;
    if (comparer.explain(row - 1, row).probability < 0.99) continue;
    ++sure;
    lost += clustering.cluster[row - 1] != clustering.cluster[row] && !in_doubt.contains(row) &&
            !in_doubt.contains(row - 1);
  }
  EXPECT_GT(sure, 30'000);
  EXPECT_LT(lost * 1000, sure);
}

TEST(Crowds, ALargeOneWithASingleDuplicateYieldsIt) {
  const Labels labels =
      clusters_of({Crowd(70'000, 1, 10).text() + "x,William,Verbeke,19710304,Namur,081556677\n" +
                   "y,Bill,Verbeke,19710304,,081556677\n"});
  EXPECT_EQ(labels[70'000], labels[70'001]);
}

TEST(Crowds, ProgressCanCancel) {
  const auto cancel = [](std::string_view stage, double) {
    if (stage == "comparing") throw Error(Fault::Conflict, "cancelled");
  };
  EXPECT_THROW(clusters_of({Crowd(800, 2, 6).text()}, {}, {.progress = cancel}), Error);
}

TEST(SavedModel, GivesTheSameClusters) {
  const Sample sample({Crowd(700, 4, 7).text()});
  const Matching learned = match(sample.records, {.nicknames = {{"a", "b"}}});
  const Model loaded = Model::load(learned.model.save());
  EXPECT_TRUE(loaded.save() == learned.model.save());
  const Clustering again = cluster(sample.records, loaded);
  EXPECT_EQ(again.cluster, learned.clustering.cluster);
  EXPECT_EQ(again.confidence, learned.clustering.confidence);
}

TEST(SavedModel, IsRefusedWhenDamaged) {
  const std::string saved = learn(Sample({"first_name,last_name\nAda,Byron\n"}).records).save();
  const auto replaced = [&](const std::string& from, const std::string& to) {
    return std::string(saved).replace(saved.find(from), from.size(), to);
  };
  for (const std::string& text :
       {std::string(), saved.substr(0, saved.size() / 2), std::string(100'000, '['),
        replaced("\"version\":", "\"version\":9"), replaced("\"siblings\":[", "\"siblings\":[40,"),
        replaced("\"match_odds\":", "\"match_odds\":-")}) {
    EXPECT_THROW(Model::load(text), Error) << text.substr(0, 80);
  }
}

TEST(Comparing, KeysDependOnlyOnTheRecordAndFindItsMatches) {
  const Crowd crowd(700, 3, 8);
  const Sample sample({crowd.text()});
  const Model model = learn(sample.records);
  const Comparer all(sample.records, model);
  const Sample alone({std::string(Crowd::kHeader) + crowd.rows[5]});
  EXPECT_EQ(Comparer(alone.records, model).keys(0), all.keys(5));

  size_t matches = 0, found = 0;
  for (uint32_t row = 1; row < crowd.rows.size(); ++row) {
    if (crowd.truth[row] != crowd.truth[row - 1]) continue;
    const auto keys = all.keys(row);
    ++matches;
    found += std::ranges::find_first_of(keys, all.keys(row - 1)) != keys.end();
  }
  EXPECT_GT(found * 100, matches * 99);
}

TEST(Comparing, AnExplanationAddsUp) {
  const Sample sample(
      {"dob,first_name,last_name,phone\n1968-07-28,JIM,BOND,\n28/07/1968,James,Bondy,020 7946 "
       "0007\n"});
  const Explanation why = Comparer(sample.records, learn(sample.records)).explain(0, 1);
  std::vector<std::string> agreements;
  double sum = why.prior + why.relatives;
  for (const FieldEvidence& field : why.fields) {
    agreements.push_back(field.agreement);
    sum += field.weight;
  }
  EXPECT_THAT(agreements, testing::ElementsAre("same", "variant", "typo", "missing"));
  EXPECT_NEAR(sum, why.score, 1e-9);
  EXPECT_GT(why.probability, 0.9);
}

TEST(Accuracy, CountsPairs) {
  const Accuracy accuracy = measure_accuracy(Labels{0, 0, 0, 1, 1}, Labels{0, 0, 1, 1, 2});
  EXPECT_DOUBLE_EQ(accuracy.precision, 0.5);
  EXPECT_DOUBLE_EQ(accuracy.recall, 0.25);
  EXPECT_DOUBLE_EQ(accuracy.f1, 1.0 / 3);
}

}  // namespace
}  // namespace reconciler::match
