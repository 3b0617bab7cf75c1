#include "reconciler/table/read_options.hpp"

#include <charconv>

#include "files/encoding.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/table/delimiter.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::table {
namespace {

size_t parse_lines(std::string_view value, size_t least, std::string_view rule) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(value.begin(), value.end(), number);
  if (error == std::errc() && end == value.end() && number >= least) return number;
  throw Error(Fault::WrongCall, "'{}' is no value for {}", value, rule);
}

}  // namespace

bool ReadOptions::set(std::string_view name, std::string_view value) {
  const std::string lowered = text::fold(value, {.letter_case = true});
  if (name == "delimiter") {
    delimiter = parse_delimiter(lowered);
  } else if (name == "encoding") {
    encoding = parse_encoding(std::string(value));
  } else if (name == "sheet") {
    sheet = value;
  } else if (name == "header") {
    header = lowered == "none" ? kNoHeader : parse_lines(value, 1, "header; give a line, or none");
  } else if (name == "footer") {
    footer = parse_lines(value, 0, "footer; give a number of lines");
  } else {
    return false;
  }
  return true;
}

ReadOptions parse_read_options(const std::map<std::string, std::string>& given) {
  ReadOptions options;
  for (const auto& [name, value] : given) options.set(name, value);
  return options;
}

}  // namespace reconciler::table
