#include <random>
#include <set>

#include "reconciler/store/embedded_store.hpp"
#include "reconciler/store/memory_store.hpp"
#include "reconciler/store/overlay.hpp"
#include "support/quads.hpp"
#include "support/scratch.hpp"

namespace reconciler::store {
namespace {

TEST(LocalStores, AgreeWithAPlainSetUnderRandomChanges) {
  std::mt19937 random(1);
  const auto term = [&] { return test::ex(std::to_string(random() % 5)); };
  const auto quad = [&]() -> rdf::Quad {
    return {term(), test::ex("p"), term(), random() % 2 == 0 ? rdf::Term() : test::ex("g")};
  };
  const test::Scratch scratch;
  EmbeddedStore embedded(scratch.path() / "store.db");
  MemoryStore memory;
  MemoryStore underneath;
  Overlay overlay(underneath);
  std::set<rdf::Quad> plain = {quad(), quad(), quad()};
  const rdf::Quads start(plain.begin(), plain.end());
  embedded.apply({start});
  memory.add(start);
  underneath.add(start);

  for (int step = 0; step < 200; ++step) {
    const rdf::Change change{.add = {quad(), quad()}, .remove = {quad()}, .remove_last = {quad()}};
    plain.insert(change.add.begin(), change.add.end());
    for (const rdf::Quad& removed : change.removals()) plain.erase(removed);
    embedded.apply(change);
    memory.apply(change);
    overlay.apply(change);

    rdf::Terms asked = {term(), term()};
    merge::sort_unique(asked);
    rdf::Quads expected;
    std::ranges::copy_if(plain, std::back_inserter(expected), [&](const rdf::Quad& it) {
      return merge::contains(asked, it.subject) || merge::contains(asked, it.object);
    });
    for (QuadSource* source : std::initializer_list<QuadSource*>{&embedded, &memory, &overlay}) {
      ASSERT_EQ(test::sorted(source->mentioning(asked)), expected) << "step " << step;
    }
  }
}

TEST(EmbeddedStore, AnEditedFileRepeatsNoBlankNodeAndJoinsNone) {
  const test::Scratch scratch;
  EmbeddedStore store(scratch.path() / "store.db");
  const auto size_with = [&](const std::string& text, const char* name) {
    store.load({text, rdf::Syntax::Turtle, name});
    size_t quads = 0;
    store.each([&](const rdf::Quad&) { ++quads; });
    return quads;
  };
  const std::string twins =
      "<urn:a> <urn:p> [ <urn:q> [ <urn:r> 1 ] ], [ <urn:q> [ <urn:r> 1 ] ] .";
  EXPECT_EQ(size_with(twins, "one.ttl"), 6);
  EXPECT_EQ(size_with("<urn:a> <urn:p> [ <urn:r> 2 ] ." + twins, "./one.ttl"), 8);
  EXPECT_EQ(size_with(twins + " ", "other/one.ttl"), 14);
}

TEST(EmbeddedStore, MixesUpNoTermsWhenTheirNumbersAreUsedAgain) {
  const test::Scratch scratch;
  EmbeddedStore store(scratch.path() / "store.db");
  std::string broken;
  for (int line = 0; line < 10'000; ++line) broken += "<urn:s> <urn:p> 'rolled back' .\n";
  broken += "oops";
  EXPECT_THAT([&] { store.load({broken, rdf::Syntax::Turtle}); }, test::FailsWith("line 10001"));

  const rdf::Quads first = test::trig(":a :says 'first' .");
  const rdf::Quads second = test::trig(":a :says 'second' .");
  store.apply({.add = first});
  store.apply({.remove = first});
  store.apply({.add = second});
  EXPECT_EQ(store.mentioning({test::ex("a")}), second);
  EXPECT_THAT(store.present(first), testing::IsEmpty());
  EXPECT_THAT(store.mentioning({rdf::Term::iri("urn:s")}), testing::IsEmpty());
}

}  // namespace
}  // namespace reconciler::store
