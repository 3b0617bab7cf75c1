#include <fmt/ranges.h>

#include <set>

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

std::string readable(const rdf::Term& value, const NodeLabels& labels) {
  const rdf::Term shown = labels.shown(value);
  if (shown.is_literal()) return fmt::format("\"{}\"", escaped(shown.value()));
  return escaped(last_part(shown).empty() ? shown.value() : last_part(shown));
}

std::vector<std::string> readable_values(const rdf::Quads& quads, const NodeLabels& labels) {
  std::vector<std::string> texts;
  for (const rdf::Quad& quad : quads) texts.push_back(readable(quad.object, labels));
  merge::sort_unique(texts);
  return texts;
}

std::string summarise_fields(const merge::Plan& plan, const NodeLabels& labels) {
  std::string text;
  for (const FieldContest& contest : contests_of(plan, labels)) {
    const auto chosen = readable_values(contest.chosen, labels);
    std::map<std::string, std::set<std::string>> keepers;
    for (const rdf::Quad& quad : contest.kept)
      keepers[readable(quad.object, labels)].insert(graph_text(quad.graph));
    auto beaten = readable_values(contest.beaten, labels);
    std::erase_if(beaten, [&](const std::string& value) {
      return std::binary_search(chosen.begin(), chosen.end(), value) || keepers.contains(value);
    });
    text += fmt::format("  {:<18} {}", escaped(last_part(contest.field)), fmt::join(chosen, ", "));
    if (!beaten.empty()) text += fmt::format("   (drops {})", fmt::join(beaten, ", "));
    for (const auto& [value, graphs] : keepers) {
      text += fmt::format("   ({} stays in {})", value, fmt::join(graphs, ", "));
    }
    text += '\n';
  }
  return text;
}

std::string summarise_gathered(const merge::Plan& plan, const NodeLabels& labels) {
  constexpr size_t kMostShown = 10;
  std::string text;
  for (const rdf::Quads& quads : gathered_properties(plan)) {
    rdf::Terms values;
    for (const rdf::Quad& quad : quads) values.push_back(quad.object);
    merge::sort_unique(values);
    std::vector<std::string> shown;
    for (size_t index = 0; index < std::min(values.size(), kMostShown); ++index) {
      shown.push_back(readable(values[index], labels));
    }
    if (values.size() > kMostShown) shown.emplace_back("...");
    const rdf::Term& resource = quads.front().subject;
    text += fmt::format("  {:<18} {}   (grows to {} value{}{})\n",
                        escaped(last_part(quads.front().predicate)), fmt::join(shown, ", "),
                        values.size(), values.size() == 1 ? "" : "s",
                        resource == plan.master() ? "" : " on " + rdf::text_of(resource));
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
    for (const rdf::Quad& quad : plan.later_edits)
      text += fmt::format("  {:<18} {}\n", "stays", rdf::text_of(quad));
    for (const rdf::Quad& quad : plan.withheld)
      text += fmt::format("  {:<18} {}\n", "not restored", rdf::text_of(quad));
  } else {
    text += entry.kind == state::Kind::Merge
                ? plan.members.size() == 1 ? "keep one value\n"
                                           : fmt::format("merge {} records\n", plan.members.size())
                : "move late links\n";
    for (const rdf::Term& member : plan.members) {
      text += fmt::format("  {:<18} {}\n", member == plan.master() ? "master" : "retired",
                          rdf::text_of(member));
    }
    const NodeLabels labels(plan);
    text += summarise_fields(plan, labels) + summarise_gathered(plan, labels);
  }
  if (!entry.note.message.empty()) text += fmt::format("  {}\n", entry.note.message);
  return text + fmt::format("  quads added: {}, removed: {}; links moved: {}\n",
                            plan.change.add.size(), plan.change.removals().size(),
                            moved_links(plan).size());
}

}  // namespace reconciler::service
