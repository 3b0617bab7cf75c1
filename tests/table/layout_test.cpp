#include <gmock/gmock.h>

#include "reconciler/table/writing.hpp"
#include "support/scratch.hpp"
#include "table/grid.hpp"

namespace reconciler::table {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string with_mark(std::string_view text) {
  std::string out;
  write_with_columns(
      Table(text, "t"), {{"mark"}}, [](size_t, std::span<std::string> values) { values[0] = "x"; },
      [&](std::string_view piece) { out += piece; });
  return out;
}

TEST(Layout, AListWithoutAHeaderLosesNoRow) {
  for (const char* text :
       {"1,An\n2,Bo\n3,Cy\n", "An,an@a.example\nBo,bo@b.example\nCy,\n",
        "An,1984-03-12\nBo,1990-11-02\nCy,1971-01-30\n", "P01,An\nP02,Bo\nP03,Cy\n",
        "An;+32 475 11 22 33\nBo;+32 475 44 55 66\nCy;onbekend\n"}) {
    const Table table(text, "t");
    EXPECT_THAT(table.columns(), ElementsAre("column 1", "column 2")) << text;
    EXPECT_EQ(table.size(), 3) << text;
    EXPECT_THAT(table.reader().warnings(), ElementsAre(HasSubstr("Line 1 looks like a record")));
  }
  EXPECT_EQ(with_mark("1,An\n2,Bo\n"), "1,An,x\n2,Bo,x\n");
}

TEST(Layout, AListOfNamesLosesNoRow) {
  for (const char* text : {"Anna\nBert\nÉmile\n", "An Maes,Gent\nBo Ek,Lier\nCy Dax,Gent\n",
                           "MAES;An\nEK;Bo\nDAX;Cy\n"}) {
    EXPECT_EQ(Table(text, "t").size(), 3) << text;
  }
  for (const char* text : {"Name\nAnna\nBert\n", "Voornaam,Stek\nAn,Gent\nBo,Lier\n",
                           "Cities\nGent\nLier\n", "Winner\nAn Maes\nBo Ek\n", "who\nAn\nBo\n"}) {
    EXPECT_THAT(Reader(text, "t").warnings(), ElementsAre()) << text;
  }
  EXPECT_THAT(Reader("Tree\nOak\nAsh\n", "t", {.named = {"tree"}}).warnings(), ElementsAre());
  EXPECT_THAT(Reader("elm\noak\nash\n", "t").warnings(), ElementsAre(HasSubstr("header to none")));
}

TEST(Layout, AHeaderThatMayBeARecordIsNamed) {
  for (const char* text : {"An,Gent\nBo,Gent\n", "depth,10,20\n1,5,6\n2,7,8\n",
                           "An,1984\nBo,1990\n", "team,club,1,2\nAn,Gent,5,6\nBo,Lier,7,8\n"}) {
    EXPECT_THAT(Reader(text, "t").warnings(), ElementsAre(HasSubstr("set header to none"))) << text;
  }
  for (const char* text : {"id,2023,2024\n1,5,6\n2,7,8\n", "q1,q2\n4,5\n3,1\n",
                           "name,@home\nAn,a@b.c\n", "land,2024-01-01\nBelgium,12\nFrance,15\n"}) {
    EXPECT_THAT(Reader(text, "t").warnings(), ElementsAre()) << text;
  }
}

TEST(Layout, TheHeaderAndTheFooterCanBeGiven) {
  const auto read = [](const char* text, const char* option, const char* value) {
    return read_grid(text, parse_read_options({{option, value}}));
  };
  EXPECT_EQ(read("An\nBo\n", "header", "none"), (Grid{{"column 1"}, {"An"}, {"Bo"}}));
  EXPECT_EQ(read("1,2\n3,4\n", "header", "1"), (Grid{{"1", "2"}, {"3", "4"}}));
  EXPECT_EQ(read("Members, 2024\nname,city\nAn,Gent\n", "header", "2")[0], (Cells{"name", "city"}));
  EXPECT_EQ(read("name,sales\nTotal,5\n", "footer", "0").size(), 2);
  EXPECT_EQ(read("name,city\nAn,Gent\nsigned,Bo\n\nand,Cy\n", "footer", "2").size(), 2);
  EXPECT_THAT([&] { read("a\nb\n", "header", "3"); }, test::FailsWith("ends before line 3"));
}

TEST(Layout, AClosingLineIsKeptButIsNoRecord) {
  const std::string rows = "id,name,paid\n1,An,5\n2,Bo,7\n";
  for (const std::string closing :
       {"Total,,12\n", ",TOTAAL:,\"€ 12,00\"", "```\n", "(2 rows)\n\n", "\x1A", "Total: 2\n,,\n",
        "```\n\nThat is all of them.\n", "Exported on 1 May\n", "# end\n"}) {
    const std::string text = rows + closing;
    EXPECT_EQ(read_grid(text, {.block_bytes = 5}), read_grid(rows)) << closing;
    EXPECT_THAT(Reader(text, "t").warnings(), ElementsAre(HasSubstr("from line 4 on")));
    EXPECT_EQ(with_mark(text), "id,name,paid,mark\n1,An,5,x\n2,Bo,7,x\n" + closing);
  }
  EXPECT_EQ(read_grid("```csv\nname\nAn\n```\n"), (Grid{{"name"}, {"An"}}));
}

TEST(Layout, ALastRecordIsNoClosingLine) {
  for (const std::string last : {"Cy\n", "\nCy van der Ek,,\n", "Total,Paris,12\n",
                                 "Cy,\"x\nTotal\",1\n", "Cy,,\"a\n```\n\""}) {
    EXPECT_EQ(read_grid("name,city,paid\nAn Ek,Gent,5\nBo Ik,Lier,7\n" + last).size(), 4) << last;
  }
}

TEST(Layout, ARepeatedNameIsNumbered) {
  const Reader reader("Phone,name,phone\n1,An,2\n", "t");
  EXPECT_EQ(reader.layout().find("PHONE"), 0);
  EXPECT_EQ(reader.layout().find("phone (2)"), 2);
  EXPECT_THAT(reader.warnings(), ElementsAre(HasSubstr("goes by 'phone (2)'")));
}

TEST(Layout, OnlyAGivenNameIsFoundLoosely) {
  const Cells columns = {"Prénom", "last_name", "_id", "a b", "a_b"};
  EXPECT_EQ(find_column(columns, " prenom"), 0);
  EXPECT_EQ(find_column(columns, "id"), std::nullopt);
  EXPECT_EQ(require_column(columns, "lastName"), 1);
  EXPECT_EQ(find_column_loosely(columns, "ab"), std::nullopt);
}

}  // namespace
}  // namespace reconciler::table
