#include "succession.hpp"

#include <algorithm>

namespace reconciler::service::view {

Succession::Succession(const std::vector<Batch::Member>& members, std::vector<Rows> groups,
                       const Precedence& precedence)
    : members_(members), groups_(std::move(groups)), kept_(groups_.size()) {
  collect_claims(precedence.leaving);
  for (const auto& [master, claim] : claims_) {
    int64_t& kept = kept_[claim.group];
    merged += kept != 0;
    split += claim.contested;
    if (kept == 0 || master == precedence.survivor) kept = master;
  }
  for (size_t group = 0; group < groups_.size(); ++group) {
    moved += std::ranges::count_if(
        groups_[group], [&](uint32_t row) { return members_[row].master != kept_[group]; });
  }
}

void Succession::collect_claims(const Serials& leaving) {
  const std::set<Serial> leavers(leaving.begin(), leaving.end());
  for (size_t group = 0; group < groups_.size(); ++group) {
    std::map<int64_t, Claim> own;
    for (const uint32_t row : groups_[group]) {
      const Batch::Member& member = members_[row];
      if (member.master == 0) continue;
      Claim& claim = own.try_emplace(member.master, Claim{group, 0, member.serial}).first->second;
      claim.votes += leavers.contains(member.serial) ? 1 : leavers.size() + 1;
      claim.heir = std::min(claim.heir, member.serial);
    }
    for (const auto& [master, claim] : own) {
      const auto [entry, is_first] = claims_.try_emplace(master, claim);
      Claim& best = entry->second;
      if (std::pair(claim.votes, -claim.heir) > std::pair(best.votes, -best.heir)) best = claim;
      best.contested = !is_first;
    }
  }
}

/// Sources that were merged and part again get back the id that they had.
int64_t Succession::fresh_id(state::MasterTable& masters, const Rows& group) const {
  for (const uint32_t row : group) {
    if (members_[row].master == 0) continue;
    if (const int64_t id = masters.revive(members_[row].serial)) return id;
  }
  return masters.create();
}

std::vector<state::PlannedMaster> Succession::plan() const {
  std::vector<state::PlannedMaster> planned;
  for (size_t group = 0; group < groups_.size(); ++group) {
    const auto stays = [&](uint32_t row) { return members_[row].master == kept_[group]; };
    if (std::ranges::all_of(groups_[group], stays)) continue;
    planned.push_back({std::ssize(planned) + 1, kept_[group]});
    for (const uint32_t row : groups_[group]) {
      planned.back().sources.emplace_back(members_[row].serial, members_[row].master);
    }
  }
  return planned;
}

void Succession::apply(state::MasterTable& masters) const {
  std::vector<std::pair<Serial, int64_t>> moves;
  for (size_t group = 0; group < groups_.size(); ++group) {
    const int64_t master = kept_[group] != 0 ? kept_[group] : fresh_id(masters, groups_[group]);
    for (const uint32_t row : groups_[group]) {
      if (members_[row].master != master) moves.emplace_back(members_[row].serial, master);
    }
  }
  std::ranges::sort(moves);  // The file takes them faster in its own order.
  for (const auto& [source, master] : moves) masters.assign(source, master);
  for (const auto& [master, claim] : claims_) {
    if (kept_[claim.group] != master) masters.retire(master, claim.heir);
  }
}

}  // namespace reconciler::service::view
