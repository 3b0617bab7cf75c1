#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace reconciler::rdf {

enum class Syntax { NQuads, NTriples, TriG, Turtle };

/// Namespaces by their short names.
using Prefixes = std::map<std::string, std::string>;

/// The syntax for "nq", "nt", "trig" or "ttl", or for its name or media type, in any letter case.
std::optional<Syntax> syntax_named(std::string name);
/// The syntax that a file's extension stands for.
std::optional<Syntax> syntax_of(const std::filesystem::path& file);

inline bool is_line_based(Syntax syntax) {
  return syntax == Syntax::NQuads || syntax == Syntax::NTriples;
}
inline bool has_graphs(Syntax syntax) { return syntax == Syntax::NQuads || syntax == Syntax::TriG; }

}  // namespace reconciler::rdf
