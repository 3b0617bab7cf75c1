#include "acceptance.hpp"

#include <nlohmann/json.hpp>

#include "reconciler/base/error.hpp"

namespace reconciler::service {
namespace {

rdf::Term member_named(const nlohmann::json& name, const rdf::Terms& members,
                       std::string_view place) {
  rdf::Term member = name.is_string() ? rdf::Term::named(name.get<std::string>()) : rdf::Term();
  if (!merge::contains(members, member)) {
    throw Error(Fault::BadInput, "{} must name one of the members by its IRI", place);
  }
  return member;
}

rdf::Terms chosen_members(const nlohmann::json& names, const rdf::Terms& all) {
  rdf::Terms members;
  for (const auto& name : names) members.push_back(member_named(name, all, "Each item of members"));
  merge::sort_unique(members);
  if (!names.is_array() || members.empty()) {
    throw Error(Fault::BadInput, "members must be a list of some of the review's members");
  }
  return members;
}

/// A value is its text, or a term as the review shows it.
bool is_spelt_by(const rdf::Term& term, const nlohmann::json& value) {
  if (!value.is_object()) return value == term.name();
  const std::string_view label = term.kind() == rdf::Term::Kind::Tagged ? "xml:lang" : "datatype";
  const nlohmann::json annotation = value.value(std::string(label), nlohmann::json(""));
  return value.value("value", nlohmann::json()) == term.name() && annotation == term.annotation() &&
         (label == "xml:lang" || !value.contains("xml:lang"));
}

rdf::Terms chosen_values(const nlohmann::json& values, const rdf::Term& field, const Task& task,
                         const rdf::Quads& records) {
  rdf::Terms terms;
  for (const auto& value : values.is_array() ? values : nlohmann::json::array({values})) {
    const auto source = std::find_if(records.begin(), records.end(), [&](const rdf::Quad& quad) {
      return quad.predicate == field && merge::contains(task.group.members, quad.subject) &&
             is_spelt_by(quad.object, value);
    });
    if (source == records.end()) {
      throw Error(Fault::BadInput, "No chosen member has that value for <{}>", field.value());
    }
    terms.push_back(source->object);
  }
  merge::sort_unique(terms);
  return terms;
}

void read_values(const nlohmann::json& values, const state::Review& review,
                 const merge::Profile& profile, Task& task) {
  if (!values.is_object()) throw Error(Fault::BadInput, "values must map fields to their values");
  for (const auto& [name, wanted] : values.items()) {
    const rdf::Term field = rdf::Term::iri(name);
    const bool is_node = merge::contains(profile.node_links, field);
    if (!is_node && !merge::contains(profile.fields, field)) {
      throw Error(Fault::BadInput, "In values, '{}' is not the full IRI of a field", name);
    }
    rdf::Terms terms = chosen_values(wanted, field, task, review.plan.records);
    if (terms.empty() || (is_node && terms.size() > 1)) {
      throw Error(Fault::BadInput, "<{}> needs {}", name, is_node ? "one node" : "a value");
    }
    task.choices.values[field] = std::move(terms);
  }
}

Task accepting_task(const state::Review& review, const nlohmann::json& request,
                    const merge::Profile& profile) {
  Task task{.kind = state::kKinds.find(review.kind).value_or(state::Kind::Merge),
            .group = {review.plan.key, review.plan.members, review.kind == kNamed},
            .trigger = "review",
            .review = review.id};
  for (const auto& [name, value] : request.items()) {
    if (name != "values" &&
        ((name != "members" && name != "master") || task.kind != state::Kind::Merge)) {
      throw Error(Fault::BadInput, "The body has '{}', which this review does not take", name);
    }
  }
  // Only a group that shares a key leaves the choice of its master to the rules.
  if (review.kind != state::kKinds(state::Kind::Merge)) task.choices.master = review.plan.master();
  if (request.contains("members"))
    task.group.members = chosen_members(request["members"], review.plan.members);
  if (request.contains("master"))
    task.choices.master = member_named(request["master"], task.group.members, "master");
  if (request.contains("values")) read_values(request["values"], review, profile, task);
  return task;
}

/// Each as a body that accepts that part alone.
std::vector<nlohmann::json> parts_in(const nlohmann::json& request) {
  if (!request.contains("parts")) return std::vector(1, request);
  if (request.size() > 1 || !request["parts"].is_array())
    throw Error(Fault::BadInput, "parts must be a list, and any master and values go in its items");
  std::vector<nlohmann::json> parts;
  for (const nlohmann::json& part : request["parts"]) {
    if (!part.is_array() && !part.contains("members"))
      throw Error(Fault::BadInput,
                  "Each part must be a list of members, or an object with members");
    parts.push_back(part.is_array() ? nlohmann::json{{"members", part}} : part);
  }
  return parts;
}

}  // namespace

Acceptance read_acceptance(const state::Review& review, const nlohmann::json& request,
                           const merge::Profile& profile) {
  Acceptance acceptance;
  rdf::TermMap<size_t> numbers;
  size_t number = 0;
  for (const nlohmann::json& part : parts_in(request)) {
    Task task = accepting_task(review, part, profile);
    ++number;
    for (const rdf::Term& member : task.group.members) {
      if (!numbers.emplace(member, number).second)
        throw Error(Fault::BadInput, "Part {} has a member of part {}", number, numbers[member]);
    }
    if (task.group.members.size() > 1) acceptance.tasks.push_back(std::move(task));
  }
  if (acceptance.tasks.empty()) {
    throw Error(Fault::BadInput,
                "At least two members must be merged; to keep all apart, reject the review");
  }
  for (const rdf::Term& member : review.plan.members) acceptance.parts.push_back(numbers[member]);
  return acceptance;
}

void check_choices_won(const merge::Choices& choices, const merge::Plan& plan) {
  if (choices.master && choices.master != plan.master()) {
    throw Error(Fault::Conflict, "The chosen master has a tombstone; choose another member");
  }
  for (const auto& [field, wanted] : choices.values) {
    rdf::Terms won;
    for (const rdf::Quad& choice : plan.chosen) {
      if (choice.predicate == field) won.push_back(choice.object);
    }
    merge::sort_unique(won);
    if (!std::ranges::includes(won, wanted)) {
      throw Error(Fault::BadInput, "The value for <{}> must come from a graph that holds the key",
                  field.value());
    }
  }
}

}  // namespace reconciler::service
