#include "../../src/rdf/plain_lines.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "reconciler/rdf/reader.hpp"

namespace reconciler::rdf {
namespace {

/// The line, and all that deleting, inserting or replacing one byte makes of it.
std::vector<std::string> near_misses(const std::string& line) {
  std::vector<std::string> lines = {line};
  for (size_t place = 0; place < line.size(); ++place) {
    lines.push_back(std::string(line).erase(place, 1));
    for (int byte = 0; byte < 256; ++byte) {
      lines.push_back(std::string(line).insert(place, 1, static_cast<char>(byte)));
      lines.push_back(std::string(line).replace(place, 1, 1, static_cast<char>(byte)));
    }
  }
  return lines;
}

TEST(PlainLines, AreReadAsSerdReadsThem) {
  PlainLines plain;
  for (const std::string line : {"<u:s> <u:p> <u:é> <u:g> .\n", "<u:s> <u:p> \"é b\"@nl .\r\n",
                                 "<u:s> <u:p> \"1\"^^<u:t> <u:g> .\n", "<u:s> <u:p> \"\" .\n"}) {
    ASSERT_TRUE(plain.read(line)) << line;
    for (const std::string& text : near_misses(line)) {
      const auto quad = plain.read(text);
      if (!quad) continue;
      const std::string for_serd = " " + text;
      ASSERT_FALSE(plain.read(for_serd));
      ASSERT_EQ(read_all({for_serd}), Quads{*quad}) << text;
    }
  }
}

TEST(PlainLines, KeepTheirPlacesAmongOthers) {
  std::string text;
  for (int line = 0; line < 5000; ++line) {
    text += fmt::format("<u:s> <u:p> \"{}\"{} .\n", line, line % 700 < 3 ? "@nl-BE" : "");
  }
  const Quads quads = read_all({text});
  ASSERT_EQ(quads.size(), 5000U);
  for (size_t line = 0; line < quads.size(); ++line) {
    ASSERT_EQ(quads[line].object.value(), std::to_string(line));
  }
}

}  // namespace
}  // namespace reconciler::rdf
