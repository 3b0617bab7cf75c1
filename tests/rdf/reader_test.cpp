#include "reconciler/rdf/reader.hpp"

#include "support/quads.hpp"
#include "support/scratch.hpp"

namespace reconciler::rdf {
namespace {

using test::FailsWith;
using testing::HasSubstr;
using testing::SizeIs;

const std::string kLine = "<urn:s> <urn:p> \"o\" <urn:g> .\n";

Quads parsed(std::string_view text, Syntax syntax) { return read_all({text, syntax, "in"}); }

std::string failure_of(std::string_view text, Syntax syntax) {
  try {
    parsed(text, syntax);
  } catch (const Error& error) {
    return error.what();
  }
  return "no failure";
}

std::string repeated(std::string_view text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(RdfReader, ExpandsTheShortFormsOfTurtle) {
  EXPECT_EQ(parsed("BASE <http://e.org/x/> PREFIX p: <y#>\n"
                   "<../s> a p:C ; p:n 1, true, '''a\n\"b'''@nl-BE .",
                   Syntax::Turtle),
            parsed(R"(
<http://e.org/s> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://e.org/x/y#C> .
<http://e.org/s> <http://e.org/x/y#n> "1"^^<http://www.w3.org/2001/XMLSchema#integer> .
<http://e.org/s> <http://e.org/x/y#n> "true"^^<http://www.w3.org/2001/XMLSchema#boolean> .
<http://e.org/s> <http://e.org/x/y#n> "a\n\"b"@nl-BE .)",
                   Syntax::NTriples));
}

TEST(RdfReader, TurtleHasNoBraces) {
  for (const char* text : {"\n{ <urn:s> <urn:p> <urn:o> }", "<urn:g> {\n<urn:s> <urn:p> 1 .\n}",
                           "\nGRAPH <urn:g> { <urn:s> <urn:p> 1 }"}) {
    EXPECT_THAT(failure_of(text, Syntax::Turtle), HasSubstr("line 2: Turtle has no graphs"))
        << text;
    EXPECT_THAT(parsed(text, Syntax::TriG), SizeIs(1));
  }
}

TEST(RdfReader, TakesFilesAsEditorsSaveThem) {
  for (const Syntax syntax : {Syntax::NTriples, Syntax::Turtle}) {
    for (const char* text : {"\xEF\xBB\xBF<urn:s> <urn:p> <urn:o> .\n", "<urn:s> <urn:p> <urn:o> .",
                             "\r\n# note\r\n<urn:s>\t<urn:p>  <urn:o> . \r\n\r\n# end"}) {
      EXPECT_THAT(parsed(text, syntax), SizeIs(1)) << text;
    }
    EXPECT_THAT(parsed("", syntax), SizeIs(0));
  }
}

TEST(RdfReader, NamesTheLineOfAFault) {
  for (const Syntax syntax : {Syntax::NTriples, Syntax::Turtle}) {
    for (const std::string& fault : std::vector<std::string>{
             "<urn:s> <urn:p> .", "<urn:s> <urn:p> <urn:a b> .", "<urn:s> <urn:p> \"open .",
             "<urn:s> <urn:p> <relative> .", "<urn:s> <urn:p> no:prefix .", "} junk",
             R"(<urn:s> <urn:p> "\q" .)", "<urn:s> <urn:p> \"caf\xE9\" .",
             "<urn:s> <urn:p> \"overlong \xC0\xAF\" .", "<urn:s> <urn:p> <urn:\xED\xA0\x80> .",
             R"(<urn:s> <urn:p> "\uD83D\uDE00" .)", R"(<urn:s> <urn:p> "1"^^<urn:\uD800> .)",
             "\"literal\" <urn:p> <urn:o> .", std::string("\0\0", 2) + "}"}) {
      const auto text = fmt::format("{0}\n\n{1}\n{0}\n", "<urn:s> <urn:p> <urn:o> .", fault);
      EXPECT_THAT(failure_of(text, syntax), HasSubstr("in line 3: ")) << fault;
    }
  }
}

TEST(RdfReader, KeepsOrderAndCountsLinesInALargeFile) {
  std::string text;
  for (int line = 0; line < 200'000; ++line) {
    text += fmt::format("<urn:some:subject> <urn:some:predicate> \"{}\" .\n", line);
  }
  const Quads quads = parsed(text, Syntax::NQuads);
  ASSERT_THAT(quads, SizeIs(200'000));
  for (size_t line = 0; line < quads.size(); ++line) {
    ASSERT_EQ(quads[line].object.value(), std::to_string(line));
  }
  EXPECT_THAT(failure_of(text + "oops\n" + text, Syntax::NQuads), HasSubstr("line 200001: "));
}

TEST(RdfReader, RefusesEveryCutInsideAStatement) {
  for (const auto& [syntax, text] : std::vector<std::pair<Syntax, std::string>>{
           {Syntax::NQuads, R"(<urn:s> <urn:p> "é\n"^^<urn:t> <urn:g> .)"},
           {Syntax::NQuads, R"(_:s <urn:p> "x"@nl .)"},
           {Syntax::Turtle, R"(<urn:s> <urn:p> """a""", [ <urn:q> ( 12 ) ] ; a <urn:C> .)"},
           {Syntax::TriG, R"(<urn:g> { <urn:s> <urn:p> 1 . <urn:t> <urn:p> <urn:o> . })"}}) {
    EXPECT_EQ(failure_of(text, syntax), "no failure");
    for (size_t size = 1; size < text.size(); ++size) {
      EXPECT_THAT(failure_of(text.substr(0, size), syntax), HasSubstr("in line 1: "))
          << text.substr(0, size);
    }
  }
}

TEST(RdfReader, LimitsNesting) {
  const auto nested = [](std::string_view open, std::string_view close, size_t depth) {
    return "<urn:s> <urn:p> " + repeated(open, depth) + "1" + repeated(close, depth) + " .";
  };
  EXPECT_THAT(parsed(nested("[ <urn:p> ", "]", 50), Syntax::Turtle), SizeIs(51));
  for (const std::string& text : {nested("[ <urn:p> ", "]", 200'000), nested("( ", ")", 200'000),
                                  repeated("[ <urn:p> ", 200'000), repeated("(", 200'000)}) {
    for (const Syntax syntax : {Syntax::Turtle, Syntax::NQuads}) {
      EXPECT_THAT(failure_of(text, syntax), HasSubstr("in line 1: "));
    }
  }
}

TEST(RdfReader, KeepsBlankNodesApart) {
  for (const char* text : {"_:b1 <urn:p> [] .", "_:B1 <urn:p> [] ."}) {
    const Quad quad = parsed(text, Syntax::Turtle).front();
    EXPECT_NE(quad.subject, quad.object) << text;
  }
  EXPECT_THAT(failure_of("\n_:B1 <urn:p> _:b1 .", Syntax::Turtle), HasSubstr("line 2: blank node"));
  const auto with_prefix = [](const char* prefix) {
    return read_all({.bytes = "_:a <urn:p> _:a .", .blank_prefix = prefix}).front();
  };
  EXPECT_EQ(with_prefix("one").subject, with_prefix("one").object);
  EXPECT_NE(with_prefix("one").subject, with_prefix("two").subject);
}

TEST(RdfReader, WhatOnlyLooksLikeALabelClashesWithNone) {
  for (const char* text : {"<urn:s> <urn:p> \"_:b1\" . # _:B2", "_:b1 <urn:p> '''it's _:B2''' .",
                           "_:B1 <urn:p> <urn:x#_:b1> .", R"(_:B1 <urn:p> "\" _:b1" .)"}) {
    EXPECT_EQ(parsed(text, Syntax::Turtle).size(), 1) << text;
  }
  EXPECT_THAT(failure_of("_:B1 <urn:p#> \"#\", _:b1 .", Syntax::Turtle), HasSubstr("blank node"));
}

TEST(RdfReader, ResolvesRelativeIris) {
  for (const auto& [reference, whole] : {std::pair{"x/./y/../z", "http://h/one/two/x/z"},
                                         {"../../../x", "http://h/x"},
                                         {"/../x/.", "http://h/x/"},
                                         {"..", "http://h/one/"},
                                         {"x?a/../b", "http://h/one/two/x?a/../b"},
                                         {"#f", "http://h/one/two/three?q#f"},
                                         {"?r", "http://h/one/two/three?r"},
                                         {"//other", "http://other"}}) {
    const auto text = fmt::format(
        "@base <http://h/one/> . @base <two/three?q> . @prefix : <{0}> . : : <{0}> .", reference);
    const Quad quad = parsed(text, Syntax::Turtle).front();
    EXPECT_EQ(quad.object.value(), whole);
    EXPECT_EQ(quad.subject, quad.object);
  }
}

TEST(RdfReader, PassesOnTheFailureOfItsSink) {
  const std::string text = repeated("<urn:s> <urn:p> <urn:o> .\n", 10'000);
  for (const Syntax syntax : {Syntax::NQuads, Syntax::TriG}) {
    const auto full = [](const Quads&) { throw Error(Fault::System, "disk full"); };
    EXPECT_THAT([&] { read({text, syntax}, full); }, FailsWith("disk full"));
  }
}

TEST(RdfReader, HashesAFileAsItsBytesWhole) {
  const test::Scratch scratch;
  for (const size_t lines : {0, 1, 300'000}) {
    const std::string text = repeated(kLine, lines);
    const InputFile file(scratch.write("a.nq", text));
    EXPECT_EQ(hash_of(document_of(file)), hash_of(text)) << lines;
  }
}

TEST(RdfReader, TellsTheSyntaxOfAFileByItsName) {
  const test::Scratch scratch;
  const InputFile turtle(scratch.write("A B.TTL", "<> <urn:p> <urn:o> ."));
  EXPECT_THAT(read_all(document_of(turtle)).front().subject.name(), testing::EndsWith("A%20B.TTL"));
  const InputFile other(scratch.write("a.rdf", kLine));
  EXPECT_THAT([&] { document_of(other); }, FailsWith(".nq, .nt, .trig or .ttl"));
  EXPECT_THAT(read_all(document_of(other, Syntax::NQuads)), SizeIs(1));
}

}  // namespace
}  // namespace reconciler::rdf
