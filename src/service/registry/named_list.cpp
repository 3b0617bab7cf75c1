#include "reconciler/service/registry/named_list.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "list_lines.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/table/source.hpp"

namespace reconciler::service {
namespace {

constexpr size_t kMostMembers = 1000;  // Every two of them are compared.
constexpr size_t kMostListBytes = size_t{64} << 20;
constexpr size_t kMostProblemsShown = 20;

/// Joins lines into merges, and gathers what is wrong with them.
class ListReader {
 public:
  void add(size_t line, const Cells& cells) {
    const rdf::Term master = rdf::Term::named(cells.front());
    if (std::ranges::count(cells, cells.front()) == std::ssize(cells))
      return note(line, "it needs a master and another IRI");
    const auto [kept, is_new] = places_.try_emplace(master, Place{merges_.size(), line});
    if (is_new) merges_.push_back({{master}});
    const size_t merge = kept->second.merge;
    if (merges_[merge].members.front() != master) return contradict(line, master, "kept");
    for (const std::string_view cell : cells) join(line, rdf::Term::named(cell), merge);
  }

  void note(size_t line, std::string_view problem) {
    if (++problem_count_ <= kMostProblemsShown)
      problems_.push_back(fmt::format("line {}: {}", line, problem));
  }

  NamedMerges finish(const std::string& name) && {
    if (merges_.empty() && problems_.empty())
      throw Error(Fault::BadInput, "{} names no merge: that takes two whole IRIs", name);
    if (problems_.empty()) return std::move(merges_);
    if (problem_count_ > problems_.size())
      problems_.push_back(fmt::format("and {} more", problem_count_ - problems_.size()));
    throw Error(Fault::BadInput, "Nothing was merged. Mend {}:\n  {}", name,
                fmt::join(problems_, "\n  "));
  }

 private:
  struct Place {
    size_t merge;
    size_t line;
  };

  void contradict(size_t line, const rdf::Term& iri, std::string_view fate) {
    const Place& earlier = places_.at(iri);
    const rdf::Term& master = merges_[earlier.merge].members.front();
    note(line, fmt::format("{} is {} here, but line {} {}", rdf::text_of(iri), fate, earlier.line,
                           master == iri ? "keeps it" : "merges it into " + rdf::text_of(master)));
  }

  void join(size_t line, const rdf::Term& member, size_t merge) {
    const auto [place, is_new] = places_.try_emplace(member, Place{merge, line});
    if (place->second.merge != merge) return contradict(line, member, "retired");
    if (!is_new) return;
    merges_[merge].members.push_back(member);
    if (merges_[merge].members.size() == kMostMembers + 1)
      note(line, fmt::format("one merge can have {} members", kMostMembers));
  }

  NamedMerges merges_;
  rdf::TermMap<Place> places_;
  std::vector<std::string> problems_;
  size_t problem_count_ = 0;
};

rdf::Term resource_in(const nlohmann::json& name, std::string_view place) {
  if (!name.is_string() || !names_resource(name.get_ref<const std::string&>()))
    throw Error(Fault::BadInput, "{} must be a whole IRI", place);
  return rdf::Term::named(name.get<std::string>());
}

}  // namespace

NamedMerges read_named_list(std::string_view bytes, const std::string& name) {
  const table::Source source(bytes, name, {.most_inflated_bytes = kMostListBytes});
  std::string_view rest = source.text();
  if (constexpr std::string_view kMark = "\uFEFF"; rest.starts_with(kMark))
    rest.remove_prefix(kMark.size());
  ListReader reader;
  read_list_lines(rest, std::bind_front(&ListReader::add, &reader),
                  std::bind_front(&ListReader::note, &reader));
  return std::move(reader).finish(name);
}

NamedMerge read_named_merge(const nlohmann::json& object) {
  if (!object.is_object()) throw Error(Fault::BadInput, "The body must be a JSON object");
  for (const auto& [name, value] : object.items()) {
    if (name != "master" && name != "members" && name != "values")
      throw Error(Fault::BadInput, "The body has '{}', which a merge does not take", name);
  }
  NamedMerge named{{resource_in(object.value("master", nlohmann::json()), "The master")}};
  const nlohmann::json members = object.value("members", nlohmann::json::array());
  if (!members.is_array() || members.size() > kMostMembers)
    throw Error(Fault::BadInput, "members must be a list of at most {} IRIs", kMostMembers);
  for (const auto& name : members) {
    const rdf::Term member = resource_in(name, "Each member");
    if (!merge::contains(named.members, member)) named.members.push_back(member);
  }
  const nlohmann::json values = object.value("values", nlohmann::json::object());
  for (const auto& [field, value] : values.items()) {
    if (!rdf::is_absolute_iri(field) || !value.is_string())
      throw Error(Fault::BadInput, "values must map the whole IRIs of fields to a text or IRI");
    named.values[rdf::Term::iri(field)] = value;
  }
  if (named.members.size() < 2 && named.values.empty())
    throw Error(Fault::BadInput, "A merge needs a member other than the master");
  return named;
}

nlohmann::json as_json(const NamedMerge& named) {
  nlohmann::json object = {{"master", named.members.front().name()},
                           {"members", nlohmann::json::array()}};
  for (size_t index = 1; index < named.members.size(); ++index)
    object["members"].push_back(named.members[index].name());
  for (const auto& [field, text] : named.values) object["values"][field.name()] = text;
  return object;
}

std::vector<NamedTasks> named_tasks(const NamedMerges& merges, const Task& pattern,
                                    const merge::Profiles& profiles, std::string_view name,
                                    store::QuadSource& store) {
  rdf::Terms masters;
  for (const NamedMerge& named : merges) masters.push_back(named.members.front());
  const auto candidates = profiles.chosen(name);
  std::vector<NamedTasks> all;
  rdf::TermMap<size_t> places;
  for (const merge::Profile* profile : candidates) {
    if (candidates.size() > 1) {
      for (const rdf::Term& typed : store.typed_among(masters, {profile->type}).resources)
        places.try_emplace(typed, all.size());
    }
    all.push_back({profile});
  }
  for (const NamedMerge& named : merges) {
    Task& task = all[places[named.members.front()]].tasks.emplace_back(pattern);
    task.group = {.members = named.members, .is_named = true};
    task.choices.master = named.members.front();
    task.wanted = named.values;
  }
  std::erase_if(all, [](const NamedTasks& some) { return some.tasks.empty(); });
  return all;
}

}  // namespace reconciler::service
