// Finds where JSON records begin and end, which a parser's tree does not tell.

#include <fmt/format.h>

#include "json.hpp"

namespace reconciler::table {
namespace {

const char* skip_json_space(const char* position, const char* end) {
  return position + std::min<size_t>(std::string_view(position, end).find_first_not_of(" \t\r\n"),
                                     end - position);
}

/// The closing quote of the string that opens at `quote`, or `end`.
const char* json_string_end(const char* quote, const char* end) {
  for (const char* position = quote + 1; position < end; ++position) {
    if (*position == '"') return position;
    if (*position == '\\' && ++position == end) break;
  }
  return end;
}

/// The first comma or closing bracket from `position` that is not nested, or `end`.
const char* json_value_end(const char* position, const char* end) {
  for (size_t depth = 0; position < end; ++position) {
    switch (*position) {
      case '"':
        position = json_string_end(position, end);
        if (position == end) return end;
        break;
      case '{':
      case '[':
        ++depth;
        break;
      case '}':
      case ']':
        if (depth-- == 0) return position;
        break;
      case ',':
        if (depth == 0) return position;
        break;
      default:
        break;
    }
  }
  return end;
}

const char* end_of_json_array(const Reader& reader, const char* bracket) {
  const char* end = reader.bytes().end();
  const char* rest = skip_json_space(bracket + 1, end);
  if (rest != end) reader.fail(rest, "there is text after the JSON array");
  return end;
}

}  // namespace

std::optional<Layout> recognise_json(const Reader& reader, std::string_view text) {
  const char* end = text.end();
  const char* first = skip_json_space(text.begin(), end);
  if (first == end || (*first != '{' && *first != '[')) return std::nullopt;
  const char* second = skip_json_space(first + 1, end);
  // A header may start with a bracket too: `[id],[name]`.
  const std::string_view openers = *first == '{' ? "\"}" : "{]\"[0123456789";
  if (second != end && openers.find(*second) == std::string_view::npos) return std::nullopt;
  const char* body = first;
  if (*first == '[') {
    if (second == end) reader.fail(first, "the JSON array is not closed");
    body = *second == ']' ? end_of_json_array(reader, second) : second;
  }
  Layout layout;
  layout.format = *first == '[' ? Format::JsonArray : Format::JsonLines;
  layout.title = {reader.bytes().begin(), body};
  layout.body = {body, end};
  return layout;
}

std::string_view json_record_at(const Reader& reader, const char* start) {
  if (*start != '{') reader.fail(start, "a record must be a JSON object");
  const char* end = start + std::min<size_t>(reader.bytes().end() - start, kMaxRowBytes);
  const char* position = start;
  do {
    position = json_value_end(position + 1, end);
  } while (position != end && *position == ',');
  if (position != end) return {start, position + 1};
  reader.fail(start,
              end == reader.bytes().end()
                  ? "the JSON object is not closed"
                  : fmt::format("the JSON object is not closed within {} MB", kMaxRowBytes >> 20));
}

const char* json_record_after(const Reader& reader, const char* record_end) {
  const char* end = reader.bytes().end();
  const char* next = skip_json_space(record_end, end);
  if (reader.layout().format == Format::JsonLines) return next;
  if (next != end && *next == ']') return end_of_json_array(reader, next);
  if (next != end && *next != ',') reader.fail(next, "a comma is missing between records");
  if (next != end) next = skip_json_space(next + 1, end);
  if (next == end) reader.fail(record_end, "the JSON array is not closed");
  if (*next == ']') reader.fail(record_end, "a comma follows the last record");
  return next;
}

std::vector<std::string_view> json_members(std::string_view object) {
  std::vector<std::string_view> members;
  for (const char* start = object.begin() + 1; start < object.end();) {
    const char* stop = json_value_end(start, object.end());
    const std::string_view member = trimmed({start, stop});
    if (!member.empty()) members.push_back(member);
    start = stop + 1;
  }
  return members;
}

}  // namespace reconciler::table
