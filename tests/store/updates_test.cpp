#include "../../src/store/sparql/updates.hpp"

#include <gmock/gmock.h>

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

  std::shuffle(quads.begin(), quads.end(), random);
  rdf::Quads joined;
  for (const rdf::Quads& set : linked_sets(quads, 9)) {
    ASSERT_EQ(set.size(), 4);
    for (const rdf::Quad& quad : set) EXPECT_EQ(owners[quad.subject], owners[set[0].subject]);
    joined.insert(joined.end(), set.begin(), set.end());
  }
  EXPECT_THAT(joined, testing::UnorderedElementsAreArray(quads));
  EXPECT_EQ(linked_sets(quads, 3).size(), 400);
}

TEST(Updates, NameARepeatedSubjectAndPredicateOnce) {
  const auto quad = [](const char* subject, const char* predicate, const char* object) {
    return rdf::Quad{rdf::Term::iri(subject), rdf::Term::iri(predicate), rdf::Term::literal(object),
                     rdf::Term::iri("g:")};
  };
  const rdf::Quads quads = {quad("a:", "p:", "1"), quad("a:", "p:", "2"), quad("a:", "q:", "3"),
                            quad("b:", "q:", "4")};
  EXPECT_EQ(insert_data(quads).at(0).text,
            R"(INSERT DATA { GRAPH <g:> { <a:> <p:> "1" , "2" ; <q:> "3" . <b:> <q:> "4" . } })");
}

TEST(Updates, DeleteOnlyRealDatesAcrossGraphs) {
  const auto operations_for = [](std::string_view text, Dates dates) {
    const rdf::Term date = rdf::Term::make(rdf::Term::Kind::Typed, text, rdf::kXsdDate);
    const auto in = [&](const char* graph) -> rdf::Quad {
      return {test::ex("birth"), test::ex("date"), date, test::ex(graph)};
    };
    return delete_data(rdf::Quads{in("a"), in("b")}, dates).size();
  };
  EXPECT_EQ(operations_for("1971-04-12", Dates::Together), 1);
  EXPECT_EQ(operations_for("1971-02-30", Dates::Together), 2);
  EXPECT_EQ(operations_for("1971-04-12", Dates::ByGraph), 2);
}

}  // namespace
}  // namespace reconciler::store
