#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "reconciler/match/settings.hpp"
#include "roles/value.hpp"

namespace reconciler::match {

/// Our list of given names and their familiar forms, with the user's additions.
class Nicknames {
 public:
  using Groups = std::vector<uint32_t>;

  Nicknames() : Nicknames(std::vector<NameGroup>{}) {}
  explicit Nicknames(std::vector<NameGroup> added);

  /// The groups that a name is in, given its hash, or null. Names that share one are variants.
  const Groups* groups_of(uint64_t name) const;
  /// Whether `other` is one edit away from a variant of the name with this hash.
  bool has_variant_near(uint64_t name, const Value& other) const;
  const std::vector<NameGroup>& added() const { return added_; }

 private:
  std::vector<NameGroup> added_;
  std::unordered_map<uint64_t, Groups> groups_;
  std::vector<std::vector<Value>> built_in_;  ///< The names of each such group.
};

}  // namespace reconciler::match
