#include <fmt/ranges.h>

#include "labels.hpp"
#include "reconciler/service/registry/describe.hpp"

namespace reconciler::service {
namespace {

std::string_view last_part(const rdf::Term& iri) {
  return iri.value().substr(iri.value().find_last_of("#/") + 1);
}

/// The text as N-Triples escapes it, so that it cannot steer a terminal.
std::string escaped(std::string_view text) {
  const std::string quoted = rdf::text_of(rdf::Term::literal(text));
  return quoted.substr(1, quoted.size() - 2);
}

std::vector<std::string> readable_values(const rdf::Quads& quads, const NodeLabels& labels) {
  std::vector<std::string> texts;
  for (const rdf::Quad& quad : quads) {
    const rdf::Term label = labels.of(quad.object);
    const rdf::Term& shown = label ? label : quad.object;
    texts.push_back(shown.is_literal() ? fmt::format("\"{}\"", escaped(shown.value()))
                                       : escaped(last_part(shown)));
  }
  merge::sort_unique(texts);
  return texts;
}

std::string summarise_fields(const merge::Plan& plan) {
  const NodeLabels labels(plan);
  std::string text;
  for (const FieldContest& contest : contests_of(plan)) {
    const auto chosen = readable_values(contest.chosen, labels);
    auto beaten = readable_values(contest.beaten, labels);
    std::erase_if(beaten, [&](const std::string& value) {
      return std::binary_search(chosen.begin(), chosen.end(), value);
    });
    text += fmt::format("  {:<18} {}", escaped(last_part(contest.field)), fmt::join(chosen, ", "));
    if (!beaten.empty()) text += fmt::format("   (drops {})", fmt::join(beaten, ", "));
    text += '\n';
  }
  return text;
}

std::string summarise_members(const merge::Plan& plan) {
  const NodeLabels labels(plan);
  rdf::TermMap<rdf::Quads> records;
  for (const rdf::Quad& quad : plan.records) records[quad.subject].push_back(quad);
  std::string text;
  for (const rdf::Term& member : plan.members) {
    text += fmt::format("  {}  {}\n", rdf::text_of(member),
                        fmt::join(readable_values(records[member], labels), " "));
  }
  return text;
}

}  // namespace

std::string summarise(const state::Entry& entry) {
  const merge::Plan& plan = entry.plan;
  std::string text = fmt::format("{}: ", plan.key.empty() ? "No key" : escaped(plan.key));
  if (plan.change.empty() && !entry.note.message.empty()) {
    return text + fmt::format("{} ({}). {}\n{}", state::kStatuses(entry.status), entry.note.reason,
                              entry.note.message, summarise_members(plan));
  }
  if (entry.kind == state::Kind::Undo) {
    text += fmt::format("undo merge {}\n{}", entry.undoes, summarise_members(plan));
  } else {
    text += entry.kind == state::Kind::Merge
                ? fmt::format("merge {} records\n", plan.members.size())
                : "move late links\n";
    for (const rdf::Term& member : plan.members) {
      text += fmt::format("  {:<18} {}\n", member == plan.master() ? "master" : "retired",
                          rdf::text_of(member));
    }
    text += summarise_fields(plan);
  }
  if (!entry.note.message.empty()) text += fmt::format("  {}\n", entry.note.message);
  return text + fmt::format("  quads added: {}, removed: {}; links moved: {}\n",
                            plan.change.add.size(), plan.change.removals().size(),
                            moved_links(plan).size());
}

}  // namespace reconciler::service
