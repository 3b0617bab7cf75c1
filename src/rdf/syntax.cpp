#include "reconciler/rdf/syntax.hpp"

#include <cctype>

namespace reconciler::rdf {

std::optional<Syntax> syntax_named(std::string name) {
  using enum Syntax;
  static const std::map<std::string, Syntax> kNames = {
      {"nq", NQuads},   {"nquads", NQuads},        {"application/n-quads", NQuads},
      {"nt", NTriples}, {"ntriples", NTriples},    {"application/n-triples", NTriples},
      {"ttl", Turtle},  {"turtle", Turtle},        {"text/turtle", Turtle},
      {"trig", TriG},   {"application/trig", TriG}};
  for (char& letter : name) letter = std::tolower(static_cast<unsigned char>(letter));
  const auto found = kNames.find(name);
  return found == kNames.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Syntax> syntax_of(const std::filesystem::path& file) {
  return file.has_extension() ? syntax_named(file.extension().string().substr(1)) : std::nullopt;
}

}  // namespace reconciler::rdf
