#include "reconciler/service/registry/key_leads.hpp"

#include "reconciler/base/error.hpp"

namespace reconciler::service {

KeyLeads::Leads KeyLeads::of(const merge::Profile& profile, const std::string& key) {
  const std::lock_guard lock(mutex_);
  const ByKey& leads = by_profile_[profile.name].leads;
  return leads.contains(key) ? leads.at(key) : Leads();
}

void KeyLeads::note(const merge::Profile& profile, const std::string& text) {
  const auto key = profile.scheme->key_of(text);
  if (!key || *key == text ||
      std::ranges::count(profile.scheme->usual_spellings(*key), text, &rdf::Term::value) > 0) {
    return;
  }
  const std::lock_guard lock(mutex_);
  by_profile_[profile.name].leads[*key].spellings.insert(text);
}

void KeyLeads::forget(const std::string& profile, const std::string& key) {
  const std::lock_guard lock(mutex_);
  by_profile_[profile].leads.erase(key);
  by_profile_[profile].fresh_until = {};
}

void KeyLeads::list_if_due(const merge::Profile& profile) {
  constexpr int kFreshForEachListing = 100;
  const std::lock_guard one_at_a_time(listing_);
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  Listed& listed = by_profile_[profile.name];
  if (start < listed.fresh_until) return;
  lock.unlock();

  std::vector<merge::KeyedPerson> keys;
  try {
    keys = store_.list_keys(profile).keys;
  } catch (const Error& error) {
    // A store that refuses so large a query may still find the usual spellings.
    if (error.fault() != Fault::Store) throw;
  }
  for (const merge::KeyedPerson& keyed : keys) note(profile, keyed.key);
  std::vector<merge::Group> groups = merge::find_groups(std::move(keys), *profile.scheme);
  lock.lock();
  std::erase_if(listed.leads, [](const auto& it) { return it.second.spellings.empty(); });
  for (merge::Group& group : groups) listed.leads[group.key].persons = std::move(group.members);
  listed.fresh_until = start + (std::chrono::steady_clock::now() - start) * kFreshForEachListing;
}

}  // namespace reconciler::service
