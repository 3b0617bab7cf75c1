#include "reconciler/merge/worklist.hpp"

namespace reconciler::merge {

std::vector<Group> Worklist::next(size_t most) {
  std::vector<Group> batch;
  rdf::TermSet taken;
  const auto is_taken = [&](const rdf::Term& member) { return taken.contains(member); };
  while (batch.size() < most) {
    if (position_ == groups_.size()) {
      if (!batch.empty() || masters_.empty()) break;
      start_next_round();
      continue;
    }
    const Group& group = groups_[position_];
    if (std::any_of(group.members.begin(), group.members.end(), is_taken)) break;
    if (!due_[position_++] || is_touched(group)) continue;
    taken.insert(group.members.begin(), group.members.end());
    batch.push_back(group);
  }
  return batch;
}

std::vector<Group> Worklist::upcoming(size_t most) const {
  std::vector<Group> groups;
  for (size_t index = position_; index < groups_.size() && groups.size() < most; ++index) {
    if (due_[index]) groups.push_back(groups_[index]);
  }
  return groups;
}

void Worklist::merged(const std::string& key, const rdf::Terms& members, const rdf::Term& master) {
  merged_keys_.insert(key);
  for (const rdf::Term& member : members) masters_[member] = master;
}

bool Worklist::is_touched(const Group& group) const {
  return std::any_of(group.members.begin(), group.members.end(),
                     [&](const rdf::Term& member) { return masters_.contains(member); });
}

void Worklist::start_next_round() {
  // Every untouched group stays listed, since a later round may yet touch it.
  std::erase_if(groups_, [&](const Group& group) { return merged_keys_.contains(group.key); });
  due_.assign(groups_.size(), false);
  for (size_t index = 0; index < groups_.size(); ++index) {
    for (rdf::Term& member : groups_[index].members) {
      const auto master = masters_.find(member);
      if (master == masters_.end()) continue;
      member = master->second;
      due_[index] = true;
    }
    sort_unique(groups_[index].members);
  }
  position_ = 0;
  masters_.clear();
  merged_keys_.clear();
}

}  // namespace reconciler::merge
