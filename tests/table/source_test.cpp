#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "reconciler/table/form.hpp"
#include "reconciler/table/writing.hpp"
#include "support/scratch.hpp"
#include "table/grid.hpp"

namespace reconciler::table {
namespace {

using test::FailsWith;
using namespace std::string_literals;

std::string made(Form form, std::string_view text) {
  std::string out;
  write_made(
      form, [&](const Sink& sink) { sink(text); }, [&](std::string_view part) { out += part; });
  return out;
}

std::string given_back(std::string_view file, const ReadOptions& options = {}) {
  const Reader reader(file, "t", options);
  std::string out;
  write_back(
      reader, Form::AsItCame, [&](const Sink& sink) { sink(reader.bytes()); },
      [&](std::string_view part) { out += part; });
  return out;
}

TEST(Source, WesternNamesAreNeverTakenForAnotherLanguage) {
  EXPECT_EQ(read_grid("id;naam;stad\n1;Jos\xE9;Li\xE8ge\n")[1], (Cells{"1", "José", "Liège"}));
  EXPECT_EQ(read_grid("a\nZo\xEB")[1], Cells{"Zoë"});
  EXPECT_EQ(read_grid("a\n\x80 \x9C")[1], Cells{"€ œ"});
}

TEST(Source, AnAccentIsFoundHoweverLateItComes) {
  for (const auto& [last, encoding] : {std::pair("Zo\xEB\n", "windows-1252"), {"Zoë\n", "UTF-8"}}) {
    for (const size_t size : {4090, 4091, 4092, 4093, 8188, 9'000'000}) {
      const std::string text = "a\n" + std::string(size, '\n') + last;
      EXPECT_EQ(Source(text, "t", {}).origin().encoding, encoding) << size;
    }
  }
}

TEST(Source, ReadsUtf16WithOrWithoutAMark) {
  for (const std::string& file :
       {"\xFF\xFEn\0o\0\n\0\x41\x01"s, "\xFE\xFF\0n\0o\0\n\x01\x41"s, "n\0o\0\n\0\x41\x01"s}) {
    EXPECT_EQ(read_grid(file), (Grid{{"no"}, {"Ł"}}));
    EXPECT_EQ(given_back(file), file);
  }
  const std::string file = "\xFF\xFEn\0\n\0"s;
  EXPECT_EQ(given_back(file, parse_read_options({{"encoding", "utf-16"}})), file);
  EXPECT_THAT([&] { read_grid(file + "a\0\n\0\0\xD8x\0"s); },
              FailsWith("line 3: this is not UTF-16LE"));
}

TEST(Source, AGivenEncodingOverrides) {
  EXPECT_EQ(read_grid("a\n\xA3\xF3"
                      "d\x9F\n",
                      parse_read_options({{"encoding", "cp1250"}}))[1],
            Cells{"Łódź"});
  EXPECT_THAT([] { parse_read_options({{"encoding", "../x"}}); }, FailsWith("no known encoding"));
}

TEST(Source, NamesWhatItDoesNotRead) {
  EXPECT_THAT([] { read_grid("PAR1\x15\x04"); }, FailsWith("a Parquet file"));
  EXPECT_THAT([] { read_grid("\xD0\xCF\x11\xE0"); }, FailsWith(".xls"));
  EXPECT_EQ(read_grid("PAR1,PAR2\n"), (Grid{{"PAR1", "PAR2"}}));
}

TEST(Source, GzipIsCheckedAndLimited) {
  const std::string packed = made(Form::Gzip, "a\n" + std::string(3 << 20, 'x') + "\n");
  EXPECT_EQ(read_grid(packed + made(Form::Gzip, "y\n")).back(), Cells{"y"});
  EXPECT_THAT([&] { read_grid(packed, {.most_inflated_bytes = 2 << 20}); },
              FailsWith("limit of 2 MB"));
  EXPECT_THAT([&] { read_grid(packed.substr(0, packed.size() - 1)); }, FailsWith("cut off"));
  std::string damaged = packed;
  damaged[packed.size() - 6] ^= 1;
  EXPECT_THAT([&] { read_grid(damaged); }, FailsWith("damaged"));
  EXPECT_THAT([&] { read_grid(made(Form::Gzip, made(Form::Gzip, packed))); },
              FailsWith("more than twice"));
}

TEST(Source, AWorkbookPastItsLimitsIsRefused) {
  EXPECT_THAT([] { made(Form::Workbook, "a\n" + std::string(32768, 'x')); },
              FailsWith("Row 2 has a longer cell"));
  EXPECT_THAT([] { made(Form::Workbook, std::string(1 << 20, '\n') + "x"); },
              FailsWith("at most 1048576 rows"));
}

RC_GTEST_PROP(Source, AnyBytesOfOneByteTextComeBackUnchanged, ()) {
  const auto bytes =
      rc::gen::container<std::string>(rc::gen::cast<char>(rc::gen::inRange(0x80, 0x100)));
  const std::string file = "a\nx\xE9x\nx" + *bytes + "\n";
  RC_ASSERT(given_back(file) == file);
}

RC_GTEST_PROP(Source, CellsSurviveAWorkbookTwice, ()) {
  const auto part = rc::gen::element<std::string>(
      "0", "1", "7", "-", "+", ".", " ", "e", ":", "=", "\"", ",", "\n", "\r", "<&", "<r>", "</r>",
      "é", "_x000D_", "\x01", "TRUE", "2024-02-29", "1899-12-31", "1900-02-01", " 10:20:30",
      "25:00:00", "1234567890");
  Grid grid{{"key", "cell"}};
  std::string text = "key,cell\n";
  for (int rows = *rc::gen::inRange(0, 20); rows > 0; --rows) {
    std::string cell;
    for (int parts = *rc::gen::inRange(0, 4); parts > 0; --parts) cell += *part;
    grid.push_back({"k", cell});
    append_cell(text += "k,", cell);
    text += '\n';
  }
  const std::string workbook = made(Form::Workbook, text);
  RC_ASSERT(read_grid(workbook) == grid);
  RC_ASSERT(read_grid(given_back(workbook)) == grid);
}

RC_GTEST_PROP(Source, ADamagedWorkbookIsRefusedOrReadsTheSame, ()) {
  static const std::string whole = made(Form::Workbook, "name,born\nAn,1984-03-12\n");
  std::string damaged = whole;
  damaged[*rc::gen::resize(100, rc::gen::inRange<size_t>(4, whole.size()))] ^=
      *rc::gen::inRange<char>(1, 127);
  try {
    RC_ASSERT(read_grid(damaged) == read_grid(whole));
  } catch (const Error& error) {
    RC_ASSERT(error.fault() == Fault::BadInput);
  }
}

}  // namespace
}  // namespace reconciler::table
