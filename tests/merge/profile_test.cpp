#include "reconciler/merge/profile.hpp"

#include "support/quads.hpp"
#include "support/scratch.hpp"

namespace reconciler::merge {
namespace {

using test::ex;

Profile profile_from(const std::string& lines) {
  return read_profile(config::Section::parse("[profile]\n" + lines).section("profile"));
}

TEST(ProfileSettings, ReplaceOnlyWhatTheyName) {
  const Profile profile = profile_from(R"(
    class = "my:Club"
    key = ["http://example.org/number"]
    prefixes.my = "http://example.org/")");
  EXPECT_EQ(profile.type, ex("Club"));
  EXPECT_EQ(profile.key_field(), ex("number"));
  EXPECT_FALSE(profile.key_link());
  EXPECT_EQ(profile.fields, person_profile().fields);
}

TEST(ProfileSettings, AStrategyHoldsForBothSpellingsOfItsField) {
  const Profile profile = profile_from("strategies.'persoon:geslacht' = 'selectMajority'");
  for (const std::string scheme : {"http", "https"}) {
    const auto gender = rdf::Term::iri(scheme + "://data.vlaanderen.be/ns/persoon#geslacht");
    EXPECT_EQ(profile.strategy_for(gender), select::Selector::Majority);
  }
  EXPECT_EQ(profile.strategy_for(profile.fields.front()), select::Selector::First);
}

TEST(ProfileSettings, GraphsAreNamedWholeOrByTheirStart) {
  const GraphPatterns graphs = profile_from(R"(exclude_graphs = ["http://example.org/a", "my:b/*"]
                      prefixes.my = "http://example.org/")")
                                   .excluded;
  EXPECT_TRUE(graphs.match(ex("a")) && graphs.match(ex("b/1")));
  EXPECT_FALSE(graphs.match(ex("ab")) || graphs.match(ex("b")) || graphs.match({}));
  EXPECT_TRUE(profile_from("no_copies_to = ['*']").no_copies.match(ex("any")));
}

TEST(ProfileSettings, CopiesStayExcludedUntilThatIsSwitchedOff) {
  const std::string own = "exclude_graphs = ['*.old']\nexclude_graph_types = ['ext:Draft']\n";
  const Profile both = profile_from(own);
  EXPECT_TRUE(both.excluded.match(ex("a.old")) && both.excluded.match(ex("a-tmp")));
  EXPECT_FALSE(both.excluded.match(ex("a.old/1")) || both.excluded.match(ex("networking")));
  EXPECT_EQ(both.excluded_types.size(), 2);
  const Profile only_own = profile_from(own + "exclude_copies = false");
  EXPECT_THAT(only_own.excluded.patterns, testing::ElementsAre("*.old"));
  EXPECT_EQ(only_own.excluded_types.size(), 1);
}

TEST(ProfileSettings, ASingleValuedDefaultGivesWayToAField) {
  EXPECT_EQ(profile_from("fields = ['dct:created']").single_valued.size(), 1);
}

TEST(ProfileSettings, AnotherProfileInheritsOnlyTheRulesForGraphs) {
  const Profiles profiles(config::Section::parse(R"(
    profile.no_copies_to = ["http://example.org/public"]
    profiles.clubs.class = "http://example.org/Club")"));
  const Profile& clubs = profiles.named("clubs");
  EXPECT_TRUE(clubs.key_path.empty() && clubs.fields.empty() && clubs.node_links.empty());
  EXPECT_TRUE(clubs.guards.family_name.empty() && clubs.dependents.empty());
  EXPECT_EQ(clubs.scheme, &no_scheme());
  EXPECT_TRUE(clubs.no_copies.match(ex("public")));
  EXPECT_EQ(&profiles.named("default"), &profiles.standard());
  EXPECT_THAT([] { Profiles(config::Section::parse("[profiles.clubs]")); },
              test::FailsWith("profiles.clubs.class is missing"));
}

TEST(ProfileSettings, AWrongOneIsNamedWithItsLine) {
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"class = 'Person'", "class has 'Person', which is no IRI"},
           {"class = 'http://example.org/a> }'", "class has"},
           {"fields = ['nope:name']", "fields has 'nope:name'"},
           {"fields = ['mu:uuid']", "fields has <http://mu.semte.ch/vocabularies/core/uuid>"},
           {"identity = 'adms:identifier'", "identity has"},
           {"key = []", "key must be one predicate"},
           {"key_check = 'luhn'", "key_check must be one of"},
           {"prefixes.my = 'example.org/'", "prefixes.my must be"},
           {"exclude_graphs = ['<http://example.org/g>']", "exclude_graphs has"},
           {"exclude_graphs = ['public']", "exclude_graphs has"},
           {"no_copies_to = ['http://example.org/*/public']", "no_copies_to has"},
           {"exclude_graphs = ['*tmp*']", "exclude_graphs has"},
           {"organisation_graphs = ['http://example.org/*']", "organisation_graphs has"},
           {"single_valued = ['foaf:name']", "single_valued has"},
           {"guards.largest_group = 1", "guards.largest_group must be"},
           {"guards.surname = []", "guards.surname is an unknown setting"},
           {"strategies.'foaf:mbox' = 'selectFirst'", "strategies.foaf:mbox is not one of"},
           {"strategies.'foaf:name' = 'selectAverage'", "strategies.foaf:name must be one of"}}) {
    EXPECT_THAT([&line = line] { profile_from(line); },
                test::FailsWith("line 2: profile." + message));
  }
}

}  // namespace
}  // namespace reconciler::merge
