#pragma once

#include <nlohmann/json_fwd.hpp>

#include "reconciler/service/registry/task.hpp"

/// Merges as people name them. A fault in them is a `BadInput` that names the place.
namespace reconciler::service {

struct NamedMerge {
  rdf::Terms members;                       ///< The master first. Alone, it only gets the values.
  std::map<rdf::Term, std::string> values;  ///< The text of the value that a field keeps.
};
using NamedMerges = std::vector<NamedMerge>;

/// A master and then others on each line, as docs/named-merges.md says. Lines with one master are
/// joined, and those that contradict each other are refused.
NamedMerges read_named_list(std::string_view bytes, const std::string& name);
/// From an object with `master`, `members` and `values`.
NamedMerge read_named_merge(const nlohmann::json& object);
nlohmann::json as_json(const NamedMerge& named);

/// The merges of one profile.
struct NamedTasks {
  const merge::Profile* profile;
  Tasks tasks;
};
/// Copies of `pattern`, under the profile with this name; without one, each under the first that
/// has its master's class, or else the default one.
std::vector<NamedTasks> named_tasks(const NamedMerges& merges, const Task& pattern,
                                    const merge::Profiles& profiles, std::string_view name,
                                    store::QuadSource& store);

}  // namespace reconciler::service
