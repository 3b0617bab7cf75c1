#include "reconciler/service/registry/findings.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "labels.hpp"
#include "reconciler/service/registry/describe.hpp"

namespace reconciler::service {
namespace {

/// A store can have a history graph for every time that a form was saved.
constexpr size_t kMostLeftOut = 1000;

std::string some_iris(rdf::Terms iris) {
  constexpr size_t kMost = 3;
  merge::sort_unique(iris);
  std::vector<std::string> texts;
  for (size_t index = 0; index < std::min(iris.size(), kMost); ++index) {
    texts.push_back(rdf::text_of(iris[index]));
  }
  return fmt::to_string(fmt::join(texts, ", "));
}

std::string why_no_persons(const store::Listing& listing, const merge::Profile& profile) {
  const std::string none = fmt::format("No {} was found.", rdf::text_of(profile.type));
  if (listing.is_in_default_graph) {
    return none +
           " The store has some in its default graph, which is not read since it also shows the "
           "named ones.";
  }
  rdf::Terms classes = listing.other_classes;
  std::erase_if(classes, [&](const rdf::Term& it) { return it == profile.type || !it.is_iri(); });
  std::string causes;
  if (!listing.left_out.empty()) {
    causes +=
        " There is data in excluded graphs: see exclude_graphs and exclude_copies in [profile].";
  }
  if (!classes.empty()) {
    causes +=
        fmt::format(" Resources with {} have other classes, such as {}: set class in [profile].",
                    rdf::text_of(profile.key_field()), some_iris(std::move(classes)));
  }
  return none + (causes.empty()
                     ? " Either this is not the right data, or class in [profile] does not fit it."
                     : causes);
}

std::string why_no_keys(const store::Listing& listing, const merge::Profile& profile,
                        bool has_texts) {
  if (profile.key_path.empty()) return "The profile has no key, so it serves only named merges.";
  if (has_texts)
    return fmt::format("No person has a key: each value {}.", profile.scheme->facts.placeholder);
  std::vector<std::string> steps;
  for (const rdf::Term& step : profile.key_path) steps.push_back(rdf::text_of(step));
  return fmt::format("No person has a key at {}: set key in [profile].{}", fmt::join(steps, " / "),
                     listing.left_out.empty() ? "" : " Keys in excluded graphs do not count.");
}

std::string counted(const nlohmann::ordered_json& count, std::string_view noun) {
  return fmt::format("{} {}{}", count.get<size_t>(), noun, count == 1 ? "" : "s");
}

std::string graph_text_of(const nlohmann::ordered_json& name) {
  return graph_text(name.is_null() ? rdf::Term() : rdf::Term::named(name.get<std::string>()));
}

std::string summarise_graphs(const nlohmann::ordered_json& graphs) {
  std::string text;
  if (!graphs["written"].empty()) text += "Graphs that would be written to:\n";
  for (const auto& it : graphs["written"]) {
    text += fmt::format("  {}  +{} -{}\n", graph_text_of(it["graph"]), it["added"].get<size_t>(),
                        it["removed"].get<size_t>());
  }
  if (!graphs["left_out"].empty()) text += "Graphs that are left out:\n";
  for (const auto& name : graphs["left_out"]) text += fmt::format("  {}\n", graph_text_of(name));
  if (const size_t more = graphs["more_left_out"]) text += fmt::format("  and {} more\n", more);
  return text;
}

}  // namespace

std::vector<merge::Group> Findings::groups_in(store::Listing listing) {
  const bool has_texts = !listing.keys.empty();
  auto [groups, keys] = merge::group_by_key(std::exchange(listing.keys, {}), *profile_.scheme);
  persons_ = listing.persons;
  keys_ = keys;
  left_out_.insert(listing.left_out.begin(), listing.left_out.end());
  if (keys_ == 0) {
    warning_ = persons_ == 0 ? why_no_persons(listing, profile_)
                             : why_no_keys(listing, profile_, has_texts);
    constexpr std::string_view kSection = "[profile]";
    for (size_t at = 0; !profile_.name.empty() && (at = warning_.find(kSection)) != warning_.npos;)
      warning_.replace(at, kSection.size(), fmt::format("[profiles.{}]", profile_.name));
  }
  return std::move(groups);
}

void Findings::note(const state::Entry& entry) {
  const rdf::Change& change = entry.plan.change;
  for (const rdf::Quad& quad : change.add) ++written_[quad.graph].added;
  for (const rdf::Quad& quad : change.removals()) ++written_[quad.graph].removed;
  left_out_.insert(entry.plan.left_out.begin(), entry.plan.left_out.end());
}

nlohmann::ordered_json Findings::describe(bool with_graphs) const {
  nlohmann::ordered_json described = {{"persons", persons_}, {"keys", keys_}};
  if (!profile_.name.empty()) described["profile"] = profile_.name;
  if (!warning_.empty()) described["warning"] = warning_;
  if (with_graphs) described["graphs"] = describe_graphs();
  return described;
}

void Findings::publish(state::Job& job, bool with_graphs) const {
  job.findings = json_line(describe(with_graphs));
}

nlohmann::ordered_json Findings::describe_graphs() const {
  auto written = nlohmann::ordered_json::array();
  for (const auto& [graph, writes] : written_) {
    written.push_back({{"graph", graph ? nlohmann::ordered_json(graph.name()) : nullptr},
                       {"added", writes.added},
                       {"removed", writes.removed}});
  }
  rdf::Terms graphs(left_out_.begin(), left_out_.end());
  std::stable_partition(graphs.begin(), graphs.end(),
                        [&](const rdf::Term& it) { return profile_.excluded.match(it); });
  graphs.resize(std::min(graphs.size(), kMostLeftOut));
  auto left_out = nlohmann::ordered_json::array();
  for (const rdf::Term& graph : graphs) left_out.push_back(graph.name());
  return {{"written", std::move(written)},
          {"left_out", std::move(left_out)},
          {"more_left_out", left_out_.size() - graphs.size()}};
}

std::string summarise_findings(const nlohmann::ordered_json& findings) {
  if (findings.empty()) return {};
  std::string text = findings.contains("graphs") ? summarise_graphs(findings["graphs"]) : "";
  const std::string profile = findings.value("profile", "");
  text += fmt::format("{} {} and {}.\n",
                      profile.empty() ? "Saw" : fmt::format("Profile {} saw", profile),
                      counted(findings["persons"], profile.empty() ? "person" : "resource"),
                      counted(findings["keys"], "key"));
  if (findings.contains("warning"))
    text += fmt::format("Warning: {}\n", findings["warning"].get<std::string>());
  return text;
}

}  // namespace reconciler::service
