#include "reconciler/rdf/writer.hpp"

#include <random>

#include "reconciler/rdf/vocabulary.hpp"
#include "support/quads.hpp"
#include "support/scratch.hpp"

namespace reconciler::rdf {
namespace {

const Prefixes kPrefixes = {{"", "http://example.org/"},
                            {"a", "http://example.org/a"},
                            {"true", "urn:t:"},
                            {"graph", "urn:g:"},
                            {"base", "urn:b:"}};

std::string written(const Quads& quads, Syntax syntax) {
  std::string text;
  Writer writer(
      syntax, [&](std::string_view bytes) { text += bytes; }, kPrefixes);
  for (const Quad& quad : quads) writer.write(quad);
  writer.finish();
  return text;
}

class RandomQuads {
 public:
  explicit RandomQuads(unsigned seed) : random_(seed) {}

  Quads make(bool with_graphs) {
    Quads quads(random_() % 8);
    Quad quad{resource()};
    for (Quad& next : quads) {
      if (random_() % 2 == 0) quad.subject = resource();
      if (with_graphs && random_() % 2 == 0) quad.graph = random_() % 3 == 0 ? Term() : resource();
      quad.predicate = random_() % 4 == 0 ? kType : iri();
      quad.object = random_() % 3 == 0 ? resource() : literal();
      next = quad;
    }
    return quads;
  }

 private:
  std::string pick(const std::vector<std::string>& texts) {
    return texts[random_() % texts.size()];
  }
  std::string text(const std::vector<std::string>& pieces) {
    std::string all;
    for (size_t count = random_() % 4; count > 0; --count) all += pick(pieces);
    return all;
  }
  Term iri() {
    return Term::iri(pick({"http://example.org/", "urn:t:", "urn:g:", "urn:b:", "urn:x:"}) +
                     text({"a", "1", "-", "_", ".", "/", "#", "%20", "é", "😀", "\"", "{", "\\"}));
  }
  Term resource() { return random_() % 4 == 0 ? Term::blank(pick({"x", "n-1", "7"})) : iri(); }
  Term literal() {
    const std::string value =
        text({"1", "true", ".", " ", "\"", "'", "\\", "\n", "\r", "\t", "\x01", "\x7F",
              std::string(1, '\0'), "é", "😀", "\\u0041", "#"});
    if (random_() % 3 == 0) return Term::literal(value);
    if (random_() % 3 == 0) return Term::make(Term::Kind::Tagged, value, pick({"nl", "nl-BE"}));
    return Term::make(Term::Kind::Typed, value,
                      std::string(kXsd) + pick({"string", "boolean", "integer", "decimal"}));
  }

  std::mt19937 random_;
};

TEST(RdfWriter, WhatItWritesReadsBackTheSame) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    for (const Syntax syntax : {Syntax::NQuads, Syntax::NTriples, Syntax::TriG, Syntax::Turtle}) {
      const Quads quads = RandomQuads(seed).make(has_graphs(syntax));
      const std::string text = written(quads, syntax);
      ASSERT_EQ(read_all({text, syntax, /*name=*/text}), quads) << text;
    }
  }
}

TEST(RdfWriter, BlankNodesOfAnyLabelReadBackApart) {
  const Quads quads = read_all({"_:b1 <urn:p> _:B1 .\n_:B2 <urn:p> _:b2 .\n", Syntax::NTriples});
  TermSet nodes;
  for (const Quad& quad : read_all({written(quads, Syntax::Turtle), Syntax::Turtle})) {
    nodes.insert({quad.subject, quad.object});
  }
  EXPECT_EQ(nodes.size(), 4);
}

TEST(RdfWriter, GroupsNeighboursInTriG) {
  EXPECT_THAT(written(test::trig(":g { :s a :C ; :p 'x' . :t :p :s }"), Syntax::TriG),
              testing::EndsWith(":g {\n  :s a :C ;\n    :p \"x\" .\n  :t :p :s .\n}\n"));
}

TEST(RdfWriter, NeverDropsAGraph) {
  for (const Syntax syntax : {Syntax::NTriples, Syntax::Turtle}) {
    EXPECT_THAT([&] { written(test::trig(":g { :s :p :o }"), syntax); },
                test::FailsWith("named graphs"));
  }
}

}  // namespace
}  // namespace reconciler::rdf
