#pragma once

#include <mutex>
#include <set>

#include "reconciler/store/quad_store.hpp"

namespace reconciler::service {

/// A store is quick to find a key only as it is spelt, and a sweep lists all keys instead. This
/// keeps what such a listing shows beyond the usual spellings. Safe to share between threads.
class KeyLeads {
 public:
  struct Leads {
    std::set<std::string> spellings;
    rdf::Terms persons;  ///< Those who shared the key when it was listed.
  };

  explicit KeyLeads(store::QuadStore& store) : store_(store) {}

  Leads of(const merge::Profile& profile, const std::string& key);
  /// Lists every key, unless that would take more than a hundredth of the store's time.
  void list_if_due(const merge::Profile& profile);
  /// For a key that the store was seen to spell so.
  void note(const merge::Profile& profile, const std::string& text);
  void forget(const std::string& profile, const std::string& key);

 private:
  using ByKey = std::unordered_map<std::string, Leads>;
  struct Listed {
    ByKey leads;
    std::chrono::steady_clock::time_point fresh_until;
  };

  store::QuadStore& store_;
  std::mutex listing_;
  std::mutex mutex_;
  std::map<std::string, Listed> by_profile_;
};

}  // namespace reconciler::service
