#include "reconciler/service/registry/describe.hpp"

#include <nlohmann/json.hpp>

#include "labels.hpp"
#include "reconciler/service/registry/inspection.hpp"

namespace reconciler::service {
namespace {

Described name_or_null(const rdf::Term& term) {
  return term ? Described(term.name()) : Described();
}

template <class Items>
Described list_of(const Items& items, const auto& describe_item) {
  Described list = Described::array();
  for (const auto& item : items) list.push_back(describe_item(item));
  return list;
}

/// A term as in SPARQL results. A node also has a `label`: its date or number.
Described describe_value(const rdf::Term& term, const NodeLabels& labels) {
  Described value = {{"type", term.is_iri()     ? "uri"
                              : term.is_blank() ? "bnode"
                                                : "literal"},
                     {"value", term.name()}};
  if (term.kind() == rdf::Term::Kind::Tagged) value["xml:lang"] = term.annotation();
  if (term.kind() == rdf::Term::Kind::Typed) value["datatype"] = term.annotation();
  if (const rdf::Term label = labels.of(term)) value["label"] = label.value();
  return value;
}

Described describe_sourced(const rdf::Quad& quad, const NodeLabels& labels) {
  Described value = describe_value(quad.object, labels);
  value["member"] = quad.subject.name();
  value["graph"] = name_or_null(quad.graph);
  return value;
}

Described describe_fields(const merge::Plan& plan, const NodeLabels& labels) {
  const auto with_source = [&](const rdf::Quad& quad) { return describe_sourced(quad, labels); };
  return list_of(contests_of(plan, labels), [&](const FieldContest& contest) -> Described {
    const auto keepers = keepers_in(contest, labels);
    const auto with_keepers = [&](const rdf::Quad& quad) {
      Described value = with_source(quad);
      const auto graphs = keepers.find(labels.shown(quad.object).value());
      if (graphs != keepers.end()) value["stays_in"] = list_of(graphs->second, name_or_null);
      return value;
    };
    return {{"field", contest.field.name()},
            {"chosen", list_of(contest.chosen, with_source)},
            {"beaten", list_of(contest.beaten, with_keepers)},
            {"kept", list_of(contest.kept, with_source)}};
  });
}

Described describe_gathered(const merge::Plan& plan, const NodeLabels& labels) {
  const auto with_source = [&](const rdf::Quad& quad) { return describe_sourced(quad, labels); };
  return list_of(gathered_properties(plan), [&](const rdf::Quads& quads) -> Described {
    return {{"resource", quads.front().subject.name()},
            {"field", quads.front().predicate.name()},
            {"values", list_of(quads, with_source)}};
  });
}

Described describe_records(const merge::Plan& plan, const NodeLabels& labels) {
  rdf::TermMap<std::map<rdf::Term, Described>> values_by_member_and_graph;
  for (const rdf::Quad& quad : plan.records) {
    Described& values = values_by_member_and_graph[quad.subject][quad.graph];
    values[quad.predicate.name()].push_back(describe_value(quad.object, labels));
  }
  Described records = Described::array();
  for (const rdf::Term& member : plan.members) {
    for (auto& [graph, values] : values_by_member_and_graph[member]) {
      records.push_back({{"member", member.name()},
                         {"graph", name_or_null(graph)},
                         {"values", std::move(values)}});
    }
  }
  return records;
}

Described describe_link(const rdf::Quad& link) {
  return {{"subject", link.subject.name()},
          {"predicate", link.predicate.name()},
          {"from", link.object.name()},
          {"graph", name_or_null(link.graph)}};
}

void describe_change(const merge::Plan& plan, const NodeLabels& labels, Described& described) {
  const auto line = [](const rdf::Quad& quad) { return rdf::text_of(quad); };
  described["records"] = describe_records(plan, labels);
  described["links"] = list_of(moved_links(plan), describe_link);
  described["gathered"] = describe_gathered(plan, labels);
  described["graphs"] = {{"written", list_of(written_graphs(plan), name_or_null)},
                         {"left_out", list_of(plan.left_out, name_or_null)}};
  described["add"] = list_of(plan.change.add, line);
  described["remove"] = list_of(plan.change.removals(), line);
  if (!plan.later_edits.empty()) described["stays"] = list_of(plan.later_edits, line);
  if (!plan.withheld.empty()) described["not_restored"] = list_of(plan.withheld, line);
  described["moves"] = list_of(plan.change.moves, [&](const rdf::Move& move) -> Described {
    return {{"from", line(move.from)}, {"to", line(move.to)}};
  });
}

}  // namespace

Described describe(const state::Entry& entry, Detail detail) {
  if (entry.kind == state::Kind::Finding) return describe_finding(entry);
  const merge::Plan& plan = entry.plan;
  const NodeLabels labels(plan);
  Described described = {{"id", id_or_null(entry.id)},
                         {"kind", state::kKinds(entry.kind)},
                         {"state", state::kStatuses(entry.status)},
                         {"key", plan.key}};
  if (!entry.profile.empty()) described["profile"] = entry.profile;
  if (!entry.note.reason.empty()) described["reason"] = entry.note.reason;
  if (!entry.note.message.empty()) described["message"] = entry.note.message;
  described["time"] = time_or_null(entry.time);
  described["trigger"] = entry.trigger;
  described.update(describe(entry.by));
  described["job"] = id_or_null(entry.job);
  if (entry.review != 0) described["review"] = id_or_null(entry.review);
  if (entry.undoes != 0) described["undoes"] = id_or_null(entry.undoes);
  if (entry.expired) described["expired"] = true;
  described["members"] = list_of(plan.members, name_or_null);
  described["master"] =
      plan.retired.empty() && plan.chosen.empty() ? Described() : name_or_null(plan.master());
  Described persons = Described::array();
  Described nodes = Described::array();
  for (const auto& [iri, successor] : plan.retired) {
    if (successor == plan.master()) {
      persons.push_back(iri.name());
    } else {
      nodes.push_back({{"iri", iri.name()}, {"successor", successor.name()}});
    }
  }
  described["retired"] = std::move(persons);
  described["retired_nodes"] = std::move(nodes);
  described["fields"] = describe_fields(plan, labels);
  if (detail == Detail::Whole) describe_change(plan, labels, described);
  return described;
}

Described describe_members(const merge::Plan& plan) {
  return {{"members", list_of(plan.members, name_or_null)},
          {"records", describe_records(plan, NodeLabels(plan))}};
}

Described describe(const state::QueueItem& item) {
  return {{"id", id_or_null(item.id)},
          {"iri", item.resource.name()},
          {"key", item.key},
          {"attempts", item.attempts},
          {"error", item.error}};
}

}  // namespace reconciler::service
