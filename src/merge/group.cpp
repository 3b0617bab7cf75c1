#include "reconciler/merge/group.hpp"

namespace reconciler::merge {
namespace {

/// Drops groups of people who have different valid keys, and so share only a staff number.
void drop_coincidences(std::vector<Group>& unchecked, const std::vector<KeyedPerson>& persons,
                       const KeyScheme& scheme) {
  rdf::TermMap<std::vector<std::string_view>> valid_keys;
  for (const Group& group : unchecked) {
    for (const rdf::Term& member : group.members) valid_keys.try_emplace(member);
  }
  for (const auto& [key, person] : persons) {
    const auto member = valid_keys.find(person);
    if (member != valid_keys.end() && scheme.is_valid(key)) member->second.push_back(key);
  }
  std::erase_if(unchecked, [&](const Group& group) {
    std::vector<std::string_view> keys;
    for (const rdf::Term& member : group.members) {
      keys.insert(keys.end(), valid_keys[member].begin(), valid_keys[member].end());
    }
    sort_unique(keys);
    return keys.size() > 1;
  });
}

}  // namespace

Grouping group_by_key(std::vector<KeyedPerson> persons, const KeyScheme& scheme) {
  for (KeyedPerson& keyed : persons) keyed.key = scheme.key_of(keyed.key).value_or("");
  std::erase_if(persons, [](const KeyedPerson& keyed) { return keyed.key.empty(); });
  sort_unique(persons);

  std::vector<Group> groups;
  std::vector<Group> unchecked;
  size_t keys = 0;
  for (size_t next = 0; next < persons.size(); ++keys) {
    Group group{persons[next].key};
    for (; next < persons.size() && persons[next].key == group.key; ++next) {
      group.members.push_back(persons[next].person);
    }
    if (group.members.size() < 2) continue;
    (scheme.is_valid(group.key) ? groups : unchecked).push_back(std::move(group));
  }
  drop_coincidences(unchecked, persons, scheme);
  std::move(unchecked.begin(), unchecked.end(), std::back_inserter(groups));
  return {std::move(groups), keys};
}

std::optional<Group> confirm_group(const Snapshot& snapshot, const Group& candidates) {
  Group group{candidates.key};
  for (const rdf::Term& person : candidates.members) {
    const auto keys = snapshot.keys_of(person);
    if (snapshot.has_type(person) && std::binary_search(keys.begin(), keys.end(), group.key)) {
      group.members.push_back(person);
    }
  }
  sort_unique(group.members);
  if (group.members.size() < 2) return std::nullopt;
  if (!snapshot.profile().scheme->is_valid(group.key) &&
      count_valid_keys(snapshot, group.members) > 1) {
    return std::nullopt;
  }
  return group;
}

std::string main_key_of(const Snapshot& snapshot, const rdf::Terms& members) {
  std::vector<std::string> shared = snapshot.keys_of(members.front());
  for (const rdf::Term& member : members) {
    const auto keys = snapshot.keys_of(member);
    for (const std::string& key : keys) {
      if (snapshot.profile().scheme->is_valid(key)) return key;
    }
    std::erase_if(shared,
                  [&](const std::string& key) { return std::ranges::count(keys, key) == 0; });
  }
  return shared.empty() ? "" : shared.front();
}

size_t count_valid_keys(const Snapshot& snapshot, const rdf::Terms& persons) {
  std::vector<std::string> valid;
  for (const rdf::Term& person : persons) {
    for (std::string& key : snapshot.keys_of(person)) {
      if (snapshot.profile().scheme->is_valid(key)) valid.push_back(std::move(key));
    }
  }
  sort_unique(valid);
  return valid.size();
}

}  // namespace reconciler::merge
