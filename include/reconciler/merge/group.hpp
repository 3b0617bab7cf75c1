#pragma once

#include "reconciler/merge/snapshot.hpp"

namespace reconciler::merge {

struct Group {
  std::string key;
  rdf::Terms members;
  bool is_named = false;  ///< By somebody, master first; the members need no key or class.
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
Grouping group_by_key(std::vector<KeyedPerson> persons, const KeyScheme& scheme);

inline std::vector<Group> find_groups(std::vector<KeyedPerson> persons, const KeyScheme& scheme) {
  return group_by_key(std::move(persons), scheme).groups;
}

/// Those of `candidates` who have its key now, if they are a group.
std::optional<Group> confirm_group(const Snapshot& snapshot, const Group& candidates);

/// The first valid key of the first member who has one; or else a key that all share, or none.
std::string main_key_of(const Snapshot& snapshot, const rdf::Terms& members);

/// The number of different valid keys that these persons have between them.
size_t count_valid_keys(const Snapshot& snapshot, const rdf::Terms& persons);

}  // namespace reconciler::merge
