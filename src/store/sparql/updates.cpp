#include "updates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "reconciler/merge/snapshot.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "syntax.hpp"

namespace reconciler::store {
namespace {

constexpr size_t kMostOperationsPerRequest = 100;
constexpr size_t kBytesPerQuad = 100;
/// A proxy asks the store about each WHERE before it writes.
constexpr size_t kWeightOfTemplate = 10;

using InGraph = std::vector<const rdf::Quad*>;
using ByGraph = std::map<rdf::Term, InGraph>;

/// `graph` is empty for the default graph.
std::string in_graph(std::string_view graph, std::string_view triples) {
  return graph.empty() ? fmt::format("{} .", triples)
                       : fmt::format("GRAPH {} {{ {} . }}", graph, triples);
}

/// Quad patterns in which an IRI that cannot be written is a variable with a BIND.
class Template {
 public:
  std::string pattern(const rdf::Quad& quad, std::string_view object = {}) {
    const std::string graph = quad.graph ? name(quad.graph) : "";
    const std::string subject = name(quad.subject);
    const std::string predicate = name(quad.predicate);
    return in_graph(graph, fmt::format("{} {} {}", subject, predicate,
                                       object.empty() ? name(quad.object) : object));
  }

  Operation finish(std::string_view verb, std::string_view pattern, std::string_view where) const {
    return {fmt::format("{} {{ {} }} WHERE {{ {}{} }}", verb, pattern, bindings_, where),
            kWeightOfTemplate + where.size() / kBytesPerQuad};
  }

 private:
  std::string name(const rdf::Term& term) {
    if (is_writable(term)) return sparql(term);
    std::string variable = fmt::format("?iri{}", ++count_);
    bindings_ += fmt::format("BIND({} AS {}) ", sparql(term), variable);
    return variable;
  }

  std::string bindings_;
  int count_ = 0;
};

std::string is_object_of(const rdf::Quad& quad) {
  const std::string_view type = quad.object.annotation();
  return fmt::format(" FILTER(STR(?o) = {} && STR(DATATYPE(?o)) = {})",
                     sparql_string(quad.object.value()),
                     sparql_string(type.empty() ? rdf::kXsdString : type));
}

/// A subject or predicate that repeats the one before is left out.
void append_triples(Operation& operation, const InGraph& quads) {
  std::string& text = operation.text;
  const rdf::Quad* last = nullptr;
  for (const rdf::Quad* quad : quads) {
    const bool same_subject = last && last->subject == quad->subject;
    const bool same_predicate = same_subject && last->predicate == quad->predicate;
    if (last) text += same_predicate ? " , " : same_subject ? " ; " : " . ";
    if (!same_subject) text.append(sparql(quad->subject)) += ' ';
    if (!same_predicate) text.append(sparql(quad->predicate)) += ' ';
    append_sparql(text, quad->object);
    operation.size += weight_of(*quad);
    last = quad;
  }
}

void append_data(Operations& operations, std::string_view verb, const ByGraph& graphs,
                 bool for_one_graph = false) {
  Operation operation{fmt::format("{} DATA {{", verb), 0, for_one_graph};
  for (const auto& [graph, quads] : graphs) {
    if (quads.empty()) continue;
    Operation triples{"", 0};
    append_triples(triples, quads);
    operation.text += ' ' + in_graph(graph ? sparql(graph) : "", triples.text);
    operation.size += triples.size;
  }
  operation.text += " }";
  if (operation.size > 0) operations.push_back(std::move(operation));
}

/// Sets the quads that need a template apart, as operations; returns the others.
ByGraph writable_by_graph(std::span<const rdf::Quad> quads, std::string_view verb,
                          Operations& operations) {
  ByGraph graphs;
  for (const rdf::Quad& quad : quads) {
    if (is_writable(quad.subject) && is_writable(quad.predicate) && is_writable(quad.object) &&
        is_writable(quad.graph)) {
      graphs[quad.graph].push_back(&quad);
    } else {
      Template odd;
      const std::string pattern = odd.pattern(quad);
      operations.push_back(odd.finish(verb, pattern, ""));
    }
  }
  return graphs;
}

}  // namespace

size_t weight_of(const rdf::Quad& quad) { return 1 + quad.object.value().size() / kBytesPerQuad; }

size_t weight_of(std::span<const rdf::Quad> quads) {
  size_t weight = 0;
  for (const rdf::Quad& quad : quads) weight += weight_of(quad);
  return weight;
}

Operations insert_data(std::span<const rdf::Quad> quads) {
  Operations operations;
  const ByGraph graphs = writable_by_graph(quads, "INSERT", operations);
  append_data(operations, "INSERT", graphs);
  return operations;
}

Operations delete_data(std::span<const rdf::Quad> quads, Dates dates) {
  const auto may_share = [&](const rdf::Quad* quad) {
    const std::string_view type = quad->object.annotation();
    return type.empty() || (dates == Dates::Together && type == rdf::kXsdDate &&
                            !merge::date_in(quad->object).empty());
  };
  Operations operations;
  ByGraph graphs = writable_by_graph(quads, "DELETE", operations);
  for (auto& [graph, own] : graphs) {
    const auto annotated = std::stable_partition(own.begin(), own.end(), may_share);
    append_data(operations, "DELETE", {{graph, {annotated, own.end()}}},
                /*for_one_graph=*/true);
    own.erase(annotated, own.end());
  }
  append_data(operations, "DELETE", graphs);
  return operations;
}

Operation copy_inside(const rdf::Move& move) {
  Template copy;
  const std::string target = copy.pattern(move.to, "?o");
  const std::string source = copy.pattern(move.from, "?o");
  return copy.finish("INSERT", target, source + is_object_of(move.from));
}

Operation delete_inside(const rdf::Quad& quad) {
  Template removal;
  const std::string pattern = removal.pattern(quad, "?o");
  return removal.finish("DELETE", pattern, pattern + is_object_of(quad));
}

std::vector<rdf::Quads> linked_sets(const rdf::Quads& quads, size_t most) {
  rdf::TermMap<rdf::Quads> about;
  for (const rdf::Quad& quad : quads) about[quad.subject].push_back(quad);
  rdf::TermMap<rdf::Terms> neighbours;
  for (const rdf::Quad& quad : quads) {
    if (!about.contains(quad.object)) continue;
    neighbours[quad.subject].push_back(quad.object);
    neighbours[quad.object].push_back(quad.subject);
  }
  std::vector<rdf::Quads> sets;
  for (const rdf::Quad& first : quads) {
    if (!about.contains(first.subject)) continue;
    sets.emplace_back();
    for (rdf::Terms reached = {first.subject}; !reached.empty();) {
      const auto own = about.extract(reached.back());
      reached.pop_back();
      if (!own) continue;
      for (rdf::Quad& quad : own.mapped()) {
        if (sets.back().size() == most) sets.emplace_back();
        sets.back().push_back(std::move(quad));
      }
      const rdf::Terms& next = neighbours[own.key()];
      reached.insert(reached.end(), next.begin(), next.end());
    }
  }
  return sets;
}

Operations pack(std::span<const Operation> operations) {
  Operations requests;
  for (size_t index = 0; index < operations.size(); ++index) {
    const bool is_first = index % kMostOperationsPerRequest == 0;
    Operation& request = is_first ? requests.emplace_back(Operation{"", 0}) : requests.back();
    request.text.append(is_first ? "" : " ;\n").append(operations[index].text);
    request.size += operations[index].size;
  }
  return requests;
}

}  // namespace reconciler::store
