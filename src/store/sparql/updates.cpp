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
constexpr size_t kMostBytesPerRequest = 2'000'000;

using ByGraph = std::map<rdf::Term, std::vector<const rdf::Quad*>>;

/// Quad patterns in which an IRI that cannot be written is a variable with a BIND.
class Template {
 public:
  std::string pattern(const rdf::Quad& quad, std::string_view object = {}) {
    const std::string graph = name(quad.graph);
    const std::string subject = name(quad.subject);
    const std::string predicate = name(quad.predicate);
    return fmt::format("GRAPH {} {{ {} {} {} . }}", graph, subject, predicate,
                       object.empty() ? name(quad.object) : object);
  }

  Operation finish(std::string_view verb, std::string_view pattern, std::string_view where) const {
    return {fmt::format("{} {{ {} }} WHERE {{ {}{} }}", verb, pattern, bindings_, where)};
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

void append_data(Operations& operations, std::string_view verb, const ByGraph& graphs,
                 size_t most_quads) {
  Operation operation{"", 0};
  const rdf::Term* open_graph = nullptr;
  const auto close = [&] {
    if (open_graph)
      operations.push_back(
          {fmt::format("{} DATA {{{}}} }}", verb, operation.text), operation.quads});
    operation = {"", 0};
    open_graph = nullptr;
  };
  for (const auto& [graph, quads] : graphs) {
    for (const rdf::Quad* quad : quads) {
      if (open_graph != &graph) {
        operation.text += fmt::format("{} GRAPH {} {{ ", open_graph ? "}" : "", sparql(graph));
        open_graph = &graph;
      }
      for (const rdf::Term* term : {&quad->subject, &quad->predicate, &quad->object}) {
        append_sparql(operation.text, *term);
        operation.text += ' ';
      }
      operation.text += ". ";
      if (++operation.quads == most_quads || operation.text.size() > kMostBytesPerRequest) close();
    }
  }
  close();
}

/// Sets the quads that need a template apart, as operations; returns the others.
ByGraph writable_by_graph(const rdf::Quads& quads, std::string_view verb, Operations& operations) {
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

Operations insert_data(const rdf::Quads& quads, size_t most_quads) {
  Operations operations;
  const ByGraph graphs = writable_by_graph(quads, "INSERT", operations);
  append_data(operations, "INSERT", graphs, most_quads);
  return operations;
}

Operations delete_data(const rdf::Quads& quads, size_t most_quads, Dates dates) {
  const auto may_share = [&](const rdf::Quad* quad) {
    const std::string_view type = quad->object.annotation();
    return type.empty() || (dates == Dates::Together && type == rdf::kXsdDate &&
                            !merge::date_in(quad->object).empty());
  };
  Operations operations;
  ByGraph graphs = writable_by_graph(quads, "DELETE", operations);
  for (auto& [graph, in_graph] : graphs) {
    const auto annotated = std::stable_partition(in_graph.begin(), in_graph.end(), may_share);
    Operations apart;
    append_data(apart, "DELETE", {{graph, {annotated, in_graph.end()}}}, most_quads);
    for (Operation& operation : apart)
      operations.push_back({std::move(operation.text), operation.quads, true});
    in_graph.erase(annotated, in_graph.end());
  }
  append_data(operations, "DELETE", graphs, most_quads);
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

std::vector<rdf::Quads> cut_between_resources(const rdf::Quads& quads, size_t size) {
  rdf::TermSet subjects;
  for (const rdf::Quad& quad : quads) subjects.insert(quad.subject);
  rdf::TermMap<size_t> last_mention;
  for (size_t index = 0; index < quads.size(); ++index) {
    last_mention[quads[index].subject] = index;
    if (subjects.contains(quads[index].object)) last_mention[quads[index].object] = index;
  }
  std::vector<rdf::Quads> runs(1);
  for (size_t index = 0, reach = 0; index < quads.size(); ++index) {
    const rdf::Quad& quad = quads[index];
    if (index > reach && runs.back().size() >= size) runs.emplace_back();
    runs.back().push_back(quad);
    reach = std::max({reach, last_mention[quad.subject], last_mention[quad.object]});
  }
  return runs;
}

std::vector<std::string> pack(const Operations& operations, size_t most_quads) {
  std::vector<std::string> requests;
  size_t count = 0;
  size_t quads = 0;
  for (const Operation& operation : operations) {
    if (requests.empty() || count == kMostOperationsPerRequest ||
        quads + operation.quads > most_quads ||
        requests.back().size() + operation.text.size() > kMostBytesPerRequest) {
      requests.emplace_back();
      count = quads = 0;
    }
    requests.back().append(count++ == 0 ? "" : " ;\n").append(operation.text);
    quads += operation.quads;
  }
  return requests;
}

}  // namespace reconciler::store
