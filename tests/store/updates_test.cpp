#include "../../src/store/sparql/updates.hpp"

#include <gtest/gtest.h>

#include <random>

#include "reconciler/rdf/vocabulary.hpp"
#include "support/quads.hpp"

namespace reconciler::store {
namespace {

TEST(Updates, AreNeverCutBetweenAPersonAndItsIdentifier) {
  std::mt19937 random(1);
  rdf::Quads quads;
  rdf::TermMap<int> owners;
  for (int person = 0; person < 200; ++person) {
    const rdf::Term subject = test::ex("person" + std::to_string(person));
    const rdf::Term node = test::ex("node" + std::to_string(person));
    owners[subject] = owners[node] = person;
    rdf::Quads own = {{subject, rdf::kType, test::ex("Person"), test::ex("public")},
                      {subject, rdf::kType, test::ex("Person"), test::ex("own")},
                      {subject, test::ex("identifier"), node, test::ex("own")},
                      {node, test::ex("notation"), rdf::Term::literal("1"), test::ex("own")}};
    std::shuffle(own.begin(), own.end(), random);
    quads.insert(quads.end(), own.begin(), own.end());
  }

  const std::vector<rdf::Quads> runs = cut_between_resources(quads, 9);
  rdf::Quads joined;
  for (const rdf::Quads& run : runs) {
    if (!joined.empty()) {
      EXPECT_NE(owners[joined.back().subject], owners[run.front().subject]);
    }
    EXPECT_LE(run.size(), 12);
    joined.insert(joined.end(), run.begin(), run.end());
  }
  EXPECT_EQ(joined, quads);
}

TEST(Updates, DeleteOnlyRealDatesAcrossGraphs) {
  const auto operations_for = [](std::string_view text, Dates dates) {
    const rdf::Term date = rdf::Term::make(rdf::Term::Kind::Typed, text, rdf::kXsdDate);
    const auto in = [&](const char* graph) -> rdf::Quad {
      return {test::ex("birth"), test::ex("date"), date, test::ex(graph)};
    };
    return delete_data({in("a"), in("b")}, kMostQuadsPerRequest, dates).size();
  };
  EXPECT_EQ(operations_for("1971-04-12", Dates::Together), 1);
  EXPECT_EQ(operations_for("1971-02-30", Dates::Together), 2);
  EXPECT_EQ(operations_for("1971-04-12", Dates::ByGraph), 2);
}

}  // namespace
}  // namespace reconciler::store
