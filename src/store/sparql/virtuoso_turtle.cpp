#include "virtuoso_turtle.hpp"

#include <simdjson.h>

#include <algorithm>
#include <map>

#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::store {
namespace {

bool take_prefix(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

bool take_suffix(std::string_view& text, std::string_view end) {
  if (!text.ends_with(end)) return false;
  text.remove_suffix(end.size());
  return true;
}

/// Each binding has a line of its own, since a text's line breaks are escaped.
class TurtleRows {
 public:
  explicit TurtleRows(const Variables& variables) : variables_(variables) {}

  bool read(std::string_view line) {
    if (take_prefix(line, "      res:binding [ res:variable \"")) return read_binding(line);
    if (line == "_:_ res:solution [") {
      rows_.cells.resize(rows_.cells.size() + rows_.width);
      return true;
    }
    if (take_prefix(line, "@prefix ") && take_suffix(line, "> .")) {
      namespaces_[line.substr(0, line.find(':'))] = line.substr(line.find('<') + 1);
      return true;
    }
    return line == "_:_ a res:ResultSet ." || line.starts_with("_:_ res:resultVariable ");
  }

  Rows finish() { return std::move(rows_); }

 private:
  using Kind = rdf::Term::Kind;

  bool read_binding(std::string_view line) {
    const std::string_view name = line.substr(0, line.find('"'));
    const auto variable = std::find(variables_.begin(), variables_.end(), name);
    line.remove_prefix(name.size());
    if (variable == variables_.end() || rows_.cells.empty() ||
        !take_prefix(line, "\" ; res:value ") ||
        !(take_suffix(line, " ] ;") || take_suffix(line, " ] ] ."))) {
      return false;
    }
    rdf::Term& cell = rows_.cells.end()[variable - variables_.end()];
    cell = line.starts_with('"') ? literal_in(line) : iri_in(line);
    return static_cast<bool>(cell);
  }

  rdf::Term iri_in(std::string_view text) {
    if (text.find('\\') != text.npos) return {};
    if (take_prefix(text, "<") && take_suffix(text, ">"))
      return text.starts_with(kNodeIdScheme) ? rdf::Term() : terms_.make(Kind::Iri, text);
    const size_t colon = text.find(':');
    const auto space = namespaces_.find(text.substr(0, colon));
    if (colon == text.npos || space == namespaces_.end()) return {};
    return iri_in(std::string("<").append(space->second).append(text.substr(colon + 1)) + '>');
  }

  rdf::Term literal_in(std::string_view text) {
    const size_t close = text.rfind('"');
    if (close == 0) return {};
    std::string_view value = text.substr(1, close - 1);
    std::string_view annotation = text.substr(close + 1);
    // The escapes are JSON's, but for the rare \U.
    if (value.find('\\') != value.npos &&
        json_.parse(text.data(), close + 1).get(value) != simdjson::SUCCESS) {
      return {};
    }
    if (annotation.empty()) return terms_.make(Kind::Plain, value);
    if (take_prefix(annotation, "@")) return terms_.make(Kind::Tagged, value, annotation);
    const rdf::Term type = take_prefix(annotation, "^^") ? iri_in(annotation) : rdf::Term();
    std::string_view name = type.value();
    const bool is_exact =
        take_prefix(name, rdf::kXsd) && (name == "string" || name == "date" || name == "dateTime");
    return is_exact ? terms_.make(Kind::Typed, value, type.value()) : rdf::Term();
  }

  const Variables& variables_;
  std::map<std::string_view, std::string_view> namespaces_;
  rdf::TermCache terms_;
  simdjson::dom::parser json_;
  Rows rows_{variables_.size()};
};

}  // namespace

std::optional<Rows> parse_virtuoso_turtle(std::string_view body, const Variables& variables) {
  if (!body.starts_with("@prefix res: ")) return std::nullopt;
  TurtleRows rows(variables);
  while (!body.empty()) {
    const std::string_view line = body.substr(0, body.find('\n'));
    body.remove_prefix(std::min(line.size() + 1, body.size()));
    if (!line.empty() && !rows.read(line)) return std::nullopt;
  }
  return rows.finish();
}

}  // namespace reconciler::store
