// Checks the fast code against a twin that compares every pair of rows.

#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "run_dedupe.hpp"

namespace reconciler::dedupe {
namespace {

struct TwinRow {
  std::string id;
  std::string key;
  int value;
  std::string text;
  std::string line_end;
};

struct Twin {
  std::vector<TwinRow> rows;
  Given given;

  bool precedes(size_t a, size_t b) const {
    if (given.at("keep") == "last") return a > b;
    if (given.at("keep") == "first" || rows[a].value == rows[b].value) return a < b;
    return rows[a].value > rows[b].value;
  }

  bool alike(const TwinRow& a, const TwinRow& b, int code) const {
    if (given.at("duplicates") == (code == 1 ? "partial" : "strict") || a.key != b.key)
      return false;
    if (code == 1) return a.id == b.id && a.value == b.value;
    return !a.key.empty() || given.at("blanks") == "match";
  }

  std::string flags(size_t row) const {
    for (const int code : {1, 2}) {
      std::vector<size_t> earlier;
      for (size_t other = 0; other < rows.size(); ++other) {
        if (precedes(other, row) && alike(rows[other], rows[row], code)) earlier.push_back(other);
      }
      std::ranges::sort(earlier, [&](size_t a, size_t b) { return precedes(a, b); });
      std::vector<std::string> names;
      for (const size_t other : earlier) {
        const std::string name = given.contains("id") ? rows[other].id : std::to_string(other + 1);
        if (std::ranges::count(names, name) == 0) names.push_back(name);
      }
      if (!names.empty()) return fmt::format("1,{},{}", code, fmt::join(names, "|"));
    }
    return "0,,";
  }
};

std::string one_of(const std::vector<std::string>& choices) { return *rc::gen::elementOf(choices); }

TwinRow any_row() {
  const std::vector<std::pair<std::string, std::string>> spellings{
      {"", ""},       {"", "\"\""},         {"a", "a"},
      {"a", "\"a\""}, {"a,\n", "\"a,\n\""}, {"a\"", "\"a\"\"\""},
      {"a\"", "a\""}};
  const auto [key, spelling] = *rc::gen::elementOf(spellings);
  TwinRow row{one_of({"p", "q", "r"}), key, *rc::gen::element(9, 10)};
  row.text = fmt::format("{},{},{}", row.id, spelling, row.value);
  row.line_end = one_of({"\n", "\r\n"});
  return row;
}

RC_GTEST_PROP(Dedupe, AgreesWithComparingAllPairs, ()) {
  Twin twin{.given = {{"key", "k"},
                      {"duplicates", one_of({"all", "strict", "partial"})},
                      {"blanks", one_of({"skip", "match"})},
                      {"keep", one_of({"first", "last", "max:v"})}}};
  if (*rc::gen::arbitrary<bool>()) twin.given["id"] = "name";
  twin.rows.resize(*rc::gen::inRange(0, 40));
  std::ranges::generate(twin.rows, any_row);

  std::string input = "name,k,v\n";
  std::string unique = input;
  std::string flagged = "name,k,v,isDuplicate,duplicateType,duplicateOf\n";
  for (size_t index = 0; index < twin.rows.size(); ++index) {
    const TwinRow& row = twin.rows[index];
    const std::string gap = one_of({"", "", "\n", ",,\n"});
    input += row.text + row.line_end + gap;
    flagged += row.text + "," + twin.flags(index) + row.line_end + gap;
    unique += twin.flags(index) == "0,," ? row.text + row.line_end + gap : gap;
  }
  const size_t block_bytes = *rc::gen::inRange(1, 300);
  RC_ASSERT(run_dedupe(input, twin.given, block_bytes) == flagged);
  twin.given["action"] = "remove";
  RC_ASSERT(run_dedupe(input, twin.given, block_bytes) == unique);
}

}  // namespace
}  // namespace reconciler::dedupe
