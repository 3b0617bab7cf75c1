#include "reconciler/rdf/blank_labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace reconciler::rdf {
namespace {

std::array<Term*, 4> terms_in(Quad& quad) {
  return {&quad.subject, &quad.predicate, &quad.object, &quad.graph};
}

/// The quads, in their order, of each set of blank nodes that are linked to each other.
std::vector<std::vector<Quad*>> linked_parts(Quads& quads) {
  std::vector<size_t> earlier(quads.size());
  const auto first_of = [&](size_t index) {
    while (earlier[index] != index) index = earlier[index] = earlier[earlier[index]];
    return index;
  };
  TermMap<size_t> seen_in;
  for (size_t index = 0; index < quads.size(); ++index) {
    earlier[index] = index;
    for (const Term* term : terms_in(quads[index])) {
      if (!term->is_blank()) continue;
      const size_t other = first_of(seen_in.try_emplace(*term, index).first->second);
      const size_t own = first_of(index);
      earlier[std::max(own, other)] = std::min(own, other);
    }
  }
  std::vector<std::vector<Quad*>> parts(quads.size());
  for (size_t index = 0; index < quads.size(); ++index)
    parts[first_of(index)].push_back(&quads[index]);
  std::erase_if(parts, [](const auto& part) { return part.empty(); });
  return parts;
}

}  // namespace

void label_by_content(Quads& quads, std::string_view scope) {
  std::unordered_map<uint64_t, size_t> copies;
  for (const std::vector<Quad*>& part : linked_parts(quads)) {
    TermMap<size_t> numbers;
    std::string content(scope);
    for (Quad* quad : part) {
      for (const Term* term : terms_in(*quad)) {
        content += term->is_blank()
                       ? fmt::format(" _{}", numbers.emplace(*term, numbers.size()).first->second)
                       : fmt::format(" {:x}", term->hash());
      }
    }
    const uint64_t hash = hash_of(content);
    const size_t copy = copies[hash]++;
    for (Quad* quad : part) {
      for (Term* term : terms_in(*quad)) {
        if (term->is_blank())
          *term = Term::blank(fmt::format("d{:x}_{}_{}", hash, copy, numbers.at(*term)));
      }
    }
  }
}

}  // namespace reconciler::rdf
