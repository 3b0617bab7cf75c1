#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "reconciler/table/table.hpp"
#include "support/scratch.hpp"
#include "table/grid.hpp"

namespace reconciler::table {
namespace {

using test::FailsWith;

auto reading(const std::string& text) {
  return [=] { read_grid(text, {.block_bytes = 7}); };
}

TEST(Reader, ReadsATableHoweverItWasSaved) {
  for (const char* text : {
           "a,b,c\n1,2,3\n4,,6\n",
           "a;b;c\r\n1;2;3\r\n4;;6",
           "a\tb\tc\r1\t2\t3\r4\t\t6\r",
           "\xEF\xBB\xBF\"a\"|b|c\n\"1\"|2|\"3\"\r\n4|\"\"|6\n",
           "\n\na,b,c\n,,\n1,2,3\n \n4,,6\n\n",
           "Moths, 2024\n\na;b;c\n1;2;3\n4;;6\n",
           "Moths,,\n,,\na,b,c\n1,2,3\n4,,6\n",
           "Moths over 2\" wide\ra,b,c\r1,2,3\r4,,6\r",
           "Moths, 2024\na,b,c\n1,2,3\n4,,6\n",
           "Moths, Ghent, May\r\n\r\na,b,c\r\n1,2,3\r\n4,,6\r\n",
           "Moths, Ghent, May 1, 2024\nDraft\nBy Ek, An\na,b,c\n1,2,3\n4,,6\n",
           "Moths;Ghent;2024\n\na;b;c\n1;2;3\n4;;6\n",
           "sep=;\na;b;c\n1;2;3\n4;;6\n",
           R"([{"a":1,"b":"2","c":3}, {"c":6,"a":"4"}])",
           "{\"a\":1,\"b\":2,\"c\":3}\r\n\r\n{\"a\":4,\"b\":null,\"c\":6}",
       }) {
    EXPECT_EQ(read_grid(text), (Grid{{"a", "b", "c"}, {"1", "2", "3"}, {"4", "", "6"}})) << text;
  }
}

TEST(Reader, AHeaderThatIsALittleLikeATitleStaysTheHeader) {
  for (const auto& [text, is_in_doubt] : std::map<std::string, bool>{
           {"name, age\nAn,31\nBo,45\n", false},
           {"name, age\nAn, 31\nBo, 45\n", false},
           {"name,age\n\nAn,31\nBo,45\n", false},
           {"name, code\nAn,a1\nBo,b2\nCy,c3\n", false},
           {"name, city\nAn,Gent\nBo,Gent\n", false},
           {"name,city,note\nAn,Gent\nBo,Lier\n", false},
           {"name,city\n\nAn,Gent\n\nBo,Lier\n", false},
           {"name, city\nAn,Gent\nBo,Lier\n", true},
           {"name,2024\nAn,unknown\nBo,1\nCy,2\n", true},
           {"name,weight\ntext,kg\nAn,61\nBo,75\n", true},
       }) {
    const Reader reader(text, "t");
    EXPECT_EQ(reader.layout().title, "") << text;
    EXPECT_EQ(reader.layout().header_doubt == HeaderDoubt::MayBeTitle, is_in_doubt) << text;
  }
}

TEST(Reader, RefusesToGuessBetweenTwoHeaders) {
  for (const std::string title :
       {"Members, 2024\n", "Members, Ghent, May\n", "Members, Ghent\n\n"}) {
    EXPECT_THAT(reading(title + "name,city\nAn,Gent\nBo,Lier\n"),
                FailsWith("line 1: this may be the header, or a title above the header on line"));
  }
  EXPECT_THAT(reading("name, age\nAn,unknown\nBo,31\nCy,45\n"), FailsWith("header on line 2"));
  EXPECT_THAT(reading("\rMembers, 2024\rname\rAn\rBo\r"), FailsWith("header on line 3"));
}

TEST(Reader, DecimalCommasDoNotHideSemicolons) {
  EXPECT_EQ(read_grid("a;b\n1,5;2,5\n3,5;4,5\n"),
            (Grid{{"a", "b"}, {"1,5", "2,5"}, {"3,5", "4,5"}}));
}

TEST(Reader, ADeclaredDelimiterIsBelieved) {
  EXPECT_EQ(read_grid("sep=;\r\nname\r\nEk, An\r\nIk, Bo\r\n"),
            (Grid{{"name"}, {"Ek, An"}, {"Ik, Bo"}}));
}

TEST(Reader, StrayQuotesBetweenTabsAreText) {
  EXPECT_EQ(read_grid("a\tb\n\"x\t1\ny\t5\"\n\"z\" z\t\"\n"),
            (Grid{{"a", "b"}, {"\"x", "1"}, {"y", "5\""}, {"\"z\" z", "\""}}));
}

TEST(Reader, ASpreadsheetsQuotesBetweenTabsAreQuotes) {
  EXPECT_EQ(read_grid("a\tb\n\"x\ty\"\t1\n2\t\"p\n\"\"q\"\n"),
            (Grid{{"a", "b"}, {"x\ty", "1"}, {"2", "p\n\"q"}}));
}

TEST(Reader, FlattensNestedJsonAndKeepsTheOriginal) {
  const std::string record = R"({"name": {"first": "Zo\u00eb"}, "tags": ["}", true], "n": 1.5})";
  EXPECT_EQ(read_grid(record),
            (Grid{{"name.first", "tags.0", "tags.1", "n"}, {"Zoë", "}", "true", "1.5"}}));
  const std::string array = "[\n" + record + "\n]";
  const Table table(array, "t");
  EXPECT_EQ(table.raw(0), record);
  EXPECT_EQ(table.line(0), 2);
}

TEST(Reader, FindsColumnsWhateverTheirCaseAndSpaces) {
  const Reader reader(" Event Date ,ID,id\n", "t");
  EXPECT_EQ(reader.layout().find("event date"), 0);
  EXPECT_EQ(reader.layout().find("id"), 2);
  EXPECT_THAT([&] { reader.layout().require("x"); }, FailsWith("no column 'x'"));
}

TEST(Reader, NamesTheLineOrTheCauseOfAFault) {
  EXPECT_THAT(reading("a,b\n1,2\n3,\"x\n5,6\n"), FailsWith("line 3: a quote is not closed"));
  EXPECT_THAT(reading("a,b\n1,\"x\n5,\"y\"\n"), FailsWith("line 2: a quote is not closed"));
  EXPECT_THAT(reading("a,b\n\"\n\",2\n1,2,3,4\n5,6\n"), FailsWith("line 4: the row has 4 cells"));
  EXPECT_THAT(reading("a,b\n1,2,3\n4,5,6\n"), FailsWith("line 2: the row has 3 cells"));
  EXPECT_THAT(reading("PK\x03\x04"), FailsWith("workbook"));
  EXPECT_THAT(reading(" \n"), FailsWith("empty"));
  EXPECT_THAT(reading("{\"a\":1}\n{\"a\":x}\n{"), FailsWith("line 2: bad JSON"));
  EXPECT_THAT(reading("[{\"a\":1},\n{\"a\":2}"), FailsWith("line 2: the JSON array is not closed"));
  EXPECT_THAT(reading("[{\"a\":1},\n2]"), FailsWith("line 2: a record must be a JSON object"));
  EXPECT_THAT(reading("[{\"a\":1},]"), FailsWith("a comma follows the last record"));
  EXPECT_THAT(reading("# x\n{\"a\":1,\"b\":1}\n{\"a\":2,\"b\":2}"),
              FailsWith("line 2: JSON starts"));
  EXPECT_THAT(reading("```json\n[\n {\"a\":1}\n]\n```"), FailsWith("line 2: JSON starts"));
  EXPECT_THAT(reading("[{\"a\":1}] x"), FailsWith("after the JSON array"));
  EXPECT_THAT(reading(R"({"a.b":1,"a":{"b":2}})"), FailsWith("'a.b' twice"));
  EXPECT_THAT(reading("{\"a\":" + std::string(99, '[') + std::string(99, ']') + "}"),
              FailsWith("nested over 64"));
}

RC_GTEST_PROP(Reader, ReadsBackWhatWasWrittenAtAnyBlockSize, ()) {
  const char delimiter = *rc::gen::element(',', ';', '|');
  const auto any_cell =
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("abc ,;|\"\n\r")));
  Grid grid{{"x", "y", "z"}};
  std::string text = fmt::format("x{0}y{0}z\n", delimiter);
  for (int rows = *rc::gen::inRange(0, 12); rows > 0; --rows) {
    for (const std::string& cell : grid.emplace_back(Grid::value_type{*any_cell, "k", *any_cell})) {
      const bool quoted = cell.find_first_of(",;|\"\n\r") != std::string::npos;
      if (quoted) text += '"';
      for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
      if (quoted) text += '"';
      text += delimiter;
    }
    text.pop_back();
    text += *rc::gen::element<std::string>("\n", "\r\n", "\n\n");
  }
  RC_ASSERT(read_grid(text, {.block_bytes = *rc::gen::inRange<size_t>(1, 200)}) == grid);
}

RC_GTEST_PROP(Reader, JunkReadsTheSameAtAnyBlockSize, ()) {
  const auto junk =
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("aa,\t\"\n{}:1")));
  const std::string text =
      *rc::gen::element<std::string>("", "x\ty\tz\n", "x,y,z\n", "[{}") + *junk;
  const auto outcome = [&](size_t block_bytes) {
    try {
      return read_grid(text, {.block_bytes = block_bytes});
    } catch (const Error& error) {
      return Grid{{error.what()}};
    }
  };
  RC_ASSERT(outcome(*rc::gen::inRange<size_t>(1, 20)) == outcome(1000));
}

}  // namespace
}  // namespace reconciler::table
