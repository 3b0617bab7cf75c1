#include <cstdlib>

#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/store/embedded_store.hpp"
#include "reconciler/store/sparql_store.hpp"
#include "support/quads.hpp"
#include "support/scratch.hpp"

namespace reconciler::store {
namespace {

using rdf::Term;
using test::ex;
using test::sorted;
using test::trig;
using testing::ElementsAre;
using testing::IsEmpty;
using Keyed = merge::KeyedPerson;

constexpr std::string_view kRegistry = R"(
  :g1 { :a a person:Person ; adms:identifier :a-id . :a-id skos:notation "12" . }
  :g1 { :b a person:Person . } :g2 { :b adms:identifier :b-id . }
  :g3 { :b-id skos:notation "é =3", :not-a-literal . }
  :g1 { :club a :Club ; adms:identifier :club-id ; :number "45" . :club-id skos:notation "12" . }
)";

/// What every store promises. The parameter is the variable that names its endpoint, if it has one.
class StoreContract : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "EMBEDDED") {
      store_ = std::make_unique<EmbeddedStore>(scratch_.path() / "store.db");
      return;
    }
    const char* endpoint = std::getenv(("RECONCILER_TEST_" + GetParam()).c_str());
    ASSERT_NE(endpoint, nullptr) << "Run this under: python3 -m tests.tools.with_stores";
    store_ = std::make_unique<SparqlStore>(SparqlOptions{endpoint});
  }
  void TearDown() override {
    if (store_) store_->apply({.remove = added_});
  }

  rdf::Quads add(const rdf::Quads& quads) {
    store_->apply({.add = quads});
    added_.insert(added_.end(), quads.begin(), quads.end());
    return sorted(quads);
  }
  rdf::Quads mentioning(const rdf::Terms& resources) {
    return sorted(store_->mentioning(resources));
  }
  static std::vector<Keyed> each_once(std::vector<Keyed> persons) {
    merge::sort_unique(persons);
    return persons;
  }

  test::Scratch scratch_;
  std::unique_ptr<QuadStore> store_;
  rdf::Quads added_;
  merge::Profile profile_ = merge::person_profile();
};

TEST_P(StoreContract, EmptyQuestionsHaveEmptyAnswers) {
  store_->ping();
  store_->apply({});
  EXPECT_THAT(mentioning({}), IsEmpty());
  EXPECT_THAT(mentioning({ex("nobody")}), IsEmpty());
  EXPECT_THAT(store_->present({}), IsEmpty());
  EXPECT_THAT(store_->list_keys(profile_).keys, IsEmpty());
  EXPECT_THAT(store_->find_keys(profile_, {}), IsEmpty());
  EXPECT_THAT(store_->keys_of(profile_, {}), IsEmpty());
}

TEST_P(StoreContract, MentionsAreSubjectsAndObjectsEachOnce) {
  const auto wanted = add(trig(":g1 { :a :p :b, :a . :c :p :a } :g2 { :a :p :b }"));
  add(trig(":a { :c :a 'http://example.org/a' }"));
  EXPECT_EQ(mentioning({ex("a"), ex("b")}), wanted);
}

TEST_P(StoreContract, MentionsDoNotDependOnHowManyAreAskedFor) {
  const auto wanted = add(trig(R"(
    :g1 { :a :p :é, "é"@nl, "1971-04-12"^^xsd:date . :é :p :a, 7 . :c :p :é, <http://example.org/(+*> }
    :g2 { <http://example.org/(+*> :p "x" })"));
  for (const int strangers : {0, 20, 40, 300}) {
    rdf::Terms resources;
    for (int number = 0; number < strangers; ++number)
      resources.push_back(ex(fmt::format("nobody/{}", number)));
    resources.push_back(ex("a"));
    EXPECT_EQ(mentioning(resources).size(), 4U) << strangers;
    resources.insert(resources.end(), {ex("é"), ex("(+*")});
    EXPECT_EQ(mentioning(resources), wanted) << strangers;
  }
}

TEST_P(StoreContract, AKeyIsFoundInEachSpellingThatIsAskedFor) {
  const auto typed = [](const std::string& text) {
    return Term::make(Term::Kind::Typed, text, rdf::kXsdString);
  };
  const merge::Profile clubs{.type = ex("Club"), .key_path = {ex("number")}};
  for (const std::string key : {"1", "007", "71.04.12-123.66", "a@b.be", "a+(b", "é \"1\""}) {
    add({{ex("a"), rdf::kType, ex("Club"), ex("g1")},
         {ex("b"), rdf::kType, ex("Club"), ex("g1")},
         {ex("a"), ex("number"), Term::literal(key), ex("g1")},
         {ex("b"), ex("number"), typed(key), ex("g1")}});
    EXPECT_THAT(each_once(store_->find_keys(clubs, {Term::literal(key), typed(key)})),
                ElementsAre(Keyed{key, ex("a")}, Keyed{key, ex("b")}));
  }
}

TEST_P(StoreContract, TermsComeBackAndCanBeRemoved) {
  const auto quads = add(trig(R"(
    :g1 { :a :p "", " ", "x", "x"@nl, "a\r\n\t\"\\ } ; # \u0001 é😀", "\\u0041", :é .
          :a :q 7, "1971-04-12"^^xsd:date, "x"^^:type . }
    :g2 { :a :p "y"@nl ; :q 8 . })"));
  EXPECT_EQ(mentioning({ex("a")}), quads);
  EXPECT_EQ(sorted(store_->present(quads)), quads);
  store_->apply({.remove = quads});
  EXPECT_THAT(mentioning({ex("a")}), IsEmpty());
}

TEST_P(StoreContract, PresenceIsPerGraphAndTerm) {
  add(trig(":g1 { :a :p 'x' }"));
  EXPECT_THAT(store_->present(trig(":g2 { :a :p 'x' } :g1 { :a :p 'x'@nl, 'X' ; :q 'x' }")),
              IsEmpty());
}

TEST_P(StoreContract, AChangeMayBeRepeated) {
  add(trig(":g1 { :b :p 1.23456789e0 }"));
  const rdf::Quad from = mentioning({ex("b")}).at(0);
  const rdf::Quads type = add(trig(":g1 { :b a :C }"));
  const rdf::Quad to{ex("a"), ex("p"), from.object, ex("g2")};
  added_.push_back(to);
  for (int time = 0; time < 2; ++time) {
    store_->apply({{to}, {{from, to}}, {from}, type});
    EXPECT_THAT(mentioning({ex("a"), ex("b")}), ElementsAre(to));
  }
}

TEST_P(StoreContract, KeysAreFoundAcrossGraphs) {
  add(trig(kRegistry));
  EXPECT_THAT(each_once(store_->list_keys(profile_).keys),
              ElementsAre(Keyed{"12", ex("a")}, Keyed{"é =3", ex("b")}));
  EXPECT_THAT(each_once(store_->find_keys(profile_, {Term::literal("12"), Term::literal("99")})),
              ElementsAre(Keyed{"12", ex("a")}));
  EXPECT_THAT(each_once(store_->keys_of(profile_, {ex("club"), ex("b-id"), ex("nobody")})),
              ElementsAre(Keyed{"12", ex("club")}, Keyed{"é =3", ex("b-id")}));
}

TEST_P(StoreContract, AKeyMayBeDirect) {
  add(trig(kRegistry));
  const merge::Profile clubs{.type = ex("Club"), .key_path = {ex("number")}};
  const auto only_the_club = ElementsAre(Keyed{"45", ex("club")});
  EXPECT_THAT(store_->list_keys(clubs).keys, only_the_club);
  EXPECT_THAT(store_->find_keys(clubs, {Term::literal("45")}), only_the_club);
  EXPECT_THAT(store_->keys_of(clubs, {ex("club"), ex("a")}), only_the_club);
}

TEST_P(StoreContract, AKeyMayBeAnIriAtTheEndOfALongPath) {
  const Term far = ex("far");
  add({{ex("club"), rdf::kType, ex("Club"), ex("g1")},
       {ex("club"), ex("one"), ex("near"), ex("g1")},
       {ex("near"), ex("two"), far, ex("g2")},
       {far, ex("three"), ex("key"), ex("g3")}});
  const merge::Profile clubs{.type = ex("Club"), .key_path = {ex("one"), ex("two"), ex("three")}};
  const std::string key = ex("key").name();
  EXPECT_THAT(store_->list_keys(clubs).keys, ElementsAre(Keyed{key, ex("club")}));
  EXPECT_THAT(store_->find_keys(clubs, {ex("key")}), ElementsAre(Keyed{key, ex("club")}));
  EXPECT_THAT(each_once(store_->keys_of(clubs, {ex("club"), ex("near"), far})),
              ElementsAre(Keyed{key, ex("club")}, Keyed{key, far}, Keyed{key, ex("near")}));
}

TEST_P(StoreContract, GivesLeadsToSeveralValuesAndTwins) {
  add({{ex("a"), ex("p"), ex("1"), ex("g1")},
       {ex("a"), ex("p"), ex("2"), ex("g1")},
       {ex("a"), ex("q"), ex("1"), ex("g1")},
       {ex("b"), ex("p"), ex("1"), ex("g1")},
       {ex("b"), ex("p"), ex("2"), ex("g2")},
       {ex("b"), ex("q"), ex("1"), ex("g2")},
       {ex("c"), ex("p"), ex("3"), ex("g1")},
       {ex("c"), ex("q"), ex("1"), ex("g1")}});
  EXPECT_THAT(store_->with_several({ex("p"), ex("q")}), ElementsAre(ex("a")));
  EXPECT_THAT(store_->sharing(ex("p"), ex("q")), testing::UnorderedElementsAre(ex("a"), ex("b")));
}

TEST_P(StoreContract, ExcludedGraphsGiveNoPartOfAKey) {
  add(trig(kRegistry));
  for (const auto& [pattern, graph] : {std::pair{"http://example.org/g2", "g2"},
                                       {"http://example.org/g3*", "g3"},
                                       {"*/g2", "g2"}}) {
    profile_.excluded = {{pattern}};
    const Listing listing = store_->list_keys(profile_);
    EXPECT_THAT(listing.keys, ElementsAre(Keyed{"12", ex("a")}));
    EXPECT_EQ(listing.persons, 2);
    EXPECT_THAT(listing.left_out, ElementsAre(ex(graph)));
  }
}

TEST_P(StoreContract, ManyGraphsCanBeExcludedByNameAndByType) {
  constexpr int kEach = 120;
  std::string text(kRegistry);
  for (int number = 0; number < kEach; ++number) {
    for (const std::string& graph :
         {fmt::format("copy{}-tmp", number), fmt::format("version{}", number),
          fmt::format("archive{}", number)}) {
      text += fmt::format(":{0} {{ :in-{0} a person:Person ; adms:identifier :a-id . }}\n", graph);
    }
    text += fmt::format(":index {{ :version{} a <{}> . }}\n", number,
                        profile_.excluded_types.front().value());
  }
  add(trig(text));
  profile_.excluded.patterns.emplace_back("http://example.org/archive*");
  const Listing listing = store_->list_keys(profile_);
  EXPECT_THAT(each_once(listing.keys), ElementsAre(Keyed{"12", ex("a")}, Keyed{"é =3", ex("b")}));
  EXPECT_EQ(listing.persons, 2);
  EXPECT_EQ(listing.left_out.size(), 3 * kEach);
  EXPECT_THAT(store_->list_persons(profile_), testing::UnorderedElementsAre(ex("a"), ex("b")));
  EXPECT_THAT(store_->excluded_among(profile_, {ex("g1"), ex("version119"), ex("new-tmp")}).graphs,
              testing::UnorderedElementsAre(ex("version119"), ex("new-tmp")));
}

TEST_P(StoreContract, AnAliasIsInUseOnceAnythingElseMentionsIt) {
  add(trig(R"(:g1 { :quiet owl:sameAs :m . :described owl:sameAs :m . :linked owl:sameAs :m . }
              :g2 { :described :p 1 . :mandate :heldBy :linked . :quiet owl:sameAs :m . })"));
  const rdf::Terms aliases = store_->aliases_in_use(profile_);
  EXPECT_THAT(aliases, testing::IsSupersetOf({ex("described"), ex("linked")}));
  EXPECT_THAT(aliases, testing::Not(testing::Contains(ex("quiet"))));
}

TEST_P(StoreContract, ATombstoneOrAnExcludedGraphIsNoUseOfAnAlias) {
  add(trig(R"(@prefix as: <http://www.w3.org/ns/activitystreams#> .
    :g1 { :buried owl:sameAs :m ; a as:Tombstone ; as:formerType person:Person ; as:deleted "2026" ;
            <http://purl.org/dc/terms/modified> "2026" .
          :copied owl:sameAs :m . :remembered owl:sameAs :m . :typed owl:sameAs :m ; a :Other .
          :version a <http://mu.semte.ch/vocabularies/ext/FormHistory> . }
    :ingest-tmp { :copied :p 1 . } :version { :mandate :heldBy :remembered . })"));
  rdf::Terms aliases = store_->aliases_in_use(profile_);
  std::erase_if(aliases,
                [](const Term& it) { return !it.value().starts_with("http://example.org/"); });
  EXPECT_THAT(aliases, ElementsAre(ex("typed")));
}

TEST_P(StoreContract, SizesPastVirtuososLimitsStayWhole) {
  rdf::Quads links;
  rdf::Terms subjects;
  for (int number = 0; number < 10'050; ++number) {
    const Term subject = ex(fmt::format("mandate/{}", number));
    links.push_back({subject, ex("heldBy"), ex("a"), ex(fmt::format("g{}", number % 350))});
    if (number < 2100) subjects.push_back(subject);
  }
  const rdf::Quads all = add(links);
  EXPECT_TRUE(mentioning({ex("a")}) == all);
  EXPECT_EQ(mentioning(subjects).size(), subjects.size());
}

INSTANTIATE_TEST_SUITE_P(Stores, StoreContract, testing::Values("EMBEDDED", "VIRTUOSO", "OXIGRAPH"),
                         [](const auto& store) { return store.param; });

}  // namespace
}  // namespace reconciler::store
