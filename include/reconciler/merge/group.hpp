#pragma once

#include "reconciler/merge/snapshot.hpp"

namespace reconciler::merge {

struct Group {
  std::string key;
  rdf::Terms members;
};

/// A person, and the text of one of their keys as the store spells it.
struct KeyedPerson {
  std::string key;
  rdf::Term person;

  auto operator<=>(const KeyedPerson&) const = default;
};

struct Grouping {
  std::vector<Group> groups;  ///< With valid keys first, and then by key.
  size_t keys = 0;            ///< How many different ones there are, shared or not.
};
Grouping group_by_key(std::vector<KeyedPerson> persons, KeyCheck check);

inline std::vector<Group> find_groups(std::vector<KeyedPerson> persons, KeyCheck check) {
  return group_by_key(std::move(persons), check).groups;
}

/// Those of `candidates` who have its key now, if they are a group.
std::optional<Group> confirm_group(const Snapshot& snapshot, const Group& candidates);

/// The number of different valid keys that these persons have between them.
size_t count_valid_keys(const Snapshot& snapshot, const rdf::Terms& persons);

}  // namespace reconciler::merge
