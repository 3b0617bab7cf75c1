#pragma once

#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

/// Finds the groups of some keys in the way that has proved quicker. Virtuoso lists sixty keys in
/// the time that it takes to look one up, so a burst is often better served by listing them all.
class GroupFinder {
 public:
  GroupFinder(const Registry& registry, const merge::Profile& its_profile)
      : profile(its_profile), registry_(registry) {}

  /// At least what `Registry::groups_of` finds: a listing knows every spelling.
  std::vector<merge::Group> groups_of(std::vector<std::string> texts);

  const merge::Profile& profile;

 private:
  using Seconds = std::chrono::duration<double>;

  std::vector<merge::Group> from_listing(const std::vector<std::string>& texts) const;

  const Registry& registry_;
  Seconds per_lookup_{0};
  Seconds per_listing_{0.5};  ///< At first, what makes it worth one try.
};

}  // namespace reconciler::service
