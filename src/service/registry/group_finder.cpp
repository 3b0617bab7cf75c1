#include "group_finder.hpp"

namespace reconciler::service {

std::vector<merge::Group> GroupFinder::groups_of(std::vector<std::string> texts) {
  constexpr size_t kFewestToTime = 50;  // The time of fewer is mostly the round trip.
  merge::sort_unique(texts);
  if (texts.size() < kFewestToTime) return registry_.groups_of(profile, texts);

  const auto start = std::chrono::steady_clock::now();
  std::vector<merge::Group> groups;
  if (per_lookup_ * texts.size() > per_listing_) {
    per_listing_ = Seconds::max();  // A listing that fails is not tried again.
    groups = from_listing(texts);
    per_listing_ = std::chrono::steady_clock::now() - start;
  } else {
    groups = registry_.groups_of(profile, texts);
    per_lookup_ = Seconds(std::chrono::steady_clock::now() - start) / texts.size();
  }
  return groups;
}

std::vector<merge::Group> GroupFinder::from_listing(const std::vector<std::string>& texts) const {
  std::unordered_set<std::string> keys;
  for (const std::string& text : texts) keys.insert(profile.scheme->key_of(text).value_or(""));
  auto groups = merge::find_groups(registry_.store.list_keys(profile).keys, *profile.scheme);
  std::erase_if(groups, [&](const merge::Group& group) { return !keys.contains(group.key); });
  return groups;
}

}  // namespace reconciler::service
