#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "../../src/store/sparql/prefixes.hpp"
#include "../../src/store/sparql/virtuoso_turtle.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::store {
namespace {

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Prefixes, ShortenOnlyIrisWhoseNameNeedsNoEscape) {
  Prefixes prefixes;
  const std::string many = repeated("<http://example.org/id/a> ", 50);
  prefixes.shorten(many);
  const std::string odd =
      R"("\"<http://example.org/id/b>" <http://example.org/id/> <http://example.org/id/a.> )"
      R"(<http://example.org/id/%20> GRAPH <http://example.org/id/g> FILTER(?a < 3 && ?b > 2) )";
  EXPECT_EQ(prefixes.shorten(odd + many),
            "PREFIX a: <http://example.org/id/>\n" + odd + repeated("a:a ", 50));
}

TEST(Prefixes, DeclareFewListsHoweverManyNamespacesThereAre) {
  Prefixes prefixes;
  std::set<std::string> prologues;
  for (int space = 0; space < 2000; ++space) {
    const std::string text =
        prefixes.shorten("{" + repeated(fmt::format("<http://example.org/{}/a> ", space), 80));
    prologues.insert(text.substr(0, text.find('{')));
  }
  EXPECT_LE(prologues.size(), 27);
}

std::string turtle_with(std::string_view value) {
  return fmt::format(R"(@prefix res: <http://www.w3.org/2005/sparql-results#> .
@prefix xsd:	<http://www.w3.org/2001/XMLSchema#> .
_:_ a res:ResultSet .
_:_ res:resultVariable "s" , "o" .
_:_ res:solution [
      res:binding [ res:variable "o" ; res:value {} ] ] .
)",
                     value);
}

TEST(VirtuosoTurtle, CarriesIrisTextsAndDates) {
  using enum rdf::Term::Kind;
  for (const auto& [text, term] : std::vector<std::pair<std::string, rdf::Term>>{
           {"<http://example.org/a>", rdf::Term::iri("http://example.org/a")},
           {"xsd:date", rdf::Term::iri(rdf::kXsdDate)},
           {R"("")", rdf::Term::literal("")},
           {R"("\u00E9\r\n\" ] ;")", rdf::Term::literal("é\r\n\" ] ;")},
           {R"("x"@nl-be)", rdf::Term::make(Tagged, "x", "nl-be")},
           {R"("x"^^xsd:string)", rdf::Term::make(Typed, "x", rdf::kXsdString)}}) {
    const auto rows = parse_virtuoso_turtle(turtle_with(text), {"s", "o"});
    ASSERT_TRUE(rows) << text;
    EXPECT_THAT(rows->cells, testing::ElementsAre(rdf::Term(), term));
  }
}

TEST(VirtuosoTurtle, GivesNothingForWhatItMayHaveChanged) {
  for (const char* text : {"2", "1.5", R"("12"^^_:long)", R"("true"^^xsd:boolean)", "_:b10000",
                           R"(<http://example.org/a\u0020b>)", R"("\U0001F600")", "\""}) {
    EXPECT_FALSE(parse_virtuoso_turtle(turtle_with(text), {"s", "o"})) << text;
  }
}

TEST(VirtuosoTurtle, ReadsDamagedAnswersAsWholeRowsOrNotAtAll) {
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string body = turtle_with(R"("a\tb"^^xsd:string)");
    body.replace(random() % body.size(), random() % 4, 1, "\"<>\n\\:^@ "[random() % 9]);
    if (const auto rows = parse_virtuoso_turtle(body, {"s", "o"})) {
      EXPECT_EQ(rows->cells.size() % 2, 0);
    }
  }
}

}  // namespace
}  // namespace reconciler::store
