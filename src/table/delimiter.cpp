#include "reconciler/table/delimiter.hpp"

#include <fmt/ranges.h>

#include <array>

#include "reconciler/base/error.hpp"

namespace reconciler::table {

char parse_delimiter(std::string_view name) {
  constexpr std::array<std::string_view, kDelimiters.size()> kNames = {"comma", "tab", "semicolon",
                                                                       "pipe"};
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (name == kNames[i] || name == kDelimiters.substr(i, 1)) return kDelimiters[i];
  }
  throw Error(Fault::WrongCall, "'{}' is no value for delimiter; use one of: {}", name,
              fmt::join(kNames, ", "));
}

}  // namespace reconciler::table
