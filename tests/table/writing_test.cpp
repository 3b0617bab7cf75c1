#include "reconciler/table/writing.hpp"

#include <gtest/gtest.h>

namespace reconciler::table {
namespace {

std::string with_number_and_note(std::string_view text) {
  std::string out;
  const auto fill = [](size_t row, std::span<std::string> values) {
    values[0] = std::to_string(row);
    values[1] = "a;b";
  };
  write_with_columns(Table(text, "t"), {{"n", true}, {"note"}}, fill,
                     [&](std::string_view piece) { out += piece; });
  return out;
}

TEST(Writing, KeepsTheOrderOfManyRows) {
  std::string text = "x,y\n", expected = "x,y,n,note\n";
  for (int row = 0; row < 4096; ++row) {
    text += "1,2\n\n";
    expected += "1,2," + std::to_string(row) + ",a;b\n\n";
  }
  EXPECT_EQ(with_number_and_note(text), expected);
}

TEST(Writing, AddsColumnsAndLeavesEveryOtherByte) {
  EXPECT_EQ(with_number_and_note("Title\r\nx;y\r\n007;\"q\"\r\n\r\n8\r\n1;2"),
            "Title\r\nx;y;n;note\r\n007;\"q\";0;\"a;b\"\r\n\r\n8;;1;\"a;b\"\r\n1;2;2;\"a;b\"");
  EXPECT_EQ(with_number_and_note(R"([ {"x": 1.50 }, {} ])"),
            R"([ {"x": 1.50,"n":0,"note":"a;b" }, {"n":1,"note":"a;b"} ])");
}

TEST(Writing, ReplacesColumnsOfTheSameName) {
  EXPECT_EQ(with_number_and_note("N,x\n9,\"q\"\n"), "x,n,note\n\"q\",0,a;b\n");
  EXPECT_EQ(with_number_and_note(R"({"n":9, "x":{"n":1}, "note":"", "y":2})"),
            R"({"x":{"n":1}, "y":2,"n":0,"note":"a;b"})");
}

TEST(Writing, NewCellsNeverStartAFormula) {
  std::string out;
  for (const char* text : {"=1+1", "@x", "-1+x", "+1+2", "-2-3", " +a", "-1.5", "=\"a\""}) {
    append_cell(out, text);
    out += ',';
  }
  EXPECT_EQ(out, R"('=1+1,'@x,'-1+x,'+1+2,'-2-3,' +a,-1.5,"'=""a""",)");
}

TEST(Writing, PhoneNumbersStayAsTheyAre) {
  std::string out;
  append_cell(out, "+32 (0)9/233.41-17");
  EXPECT_EQ(out, "+32 (0)9/233.41-17");
}

TEST(Writing, JsonStringsAreAlwaysValid) {
  std::string out;
  append_json_string(out, "\"\n\xE9!");
  EXPECT_EQ(out, "\"\\\"\\n\uFFFD!\"");
}

}  // namespace
}  // namespace reconciler::table
