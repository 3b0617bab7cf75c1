#pragma once

#include "reconciler/merge/guards.hpp"
#include "reconciler/merge/plan.hpp"

/// What a sweep cannot see. Each function needs a snapshot that knows its resources.
namespace reconciler::merge {

struct Flaw {
  Hold note;
  /// Its members are those of the repair, and its records the statements at fault. Of several
  /// values, `chosen` has the one that is proposed.
  Plan shown;
};
using Flaws = std::vector<Flaw>;

inline constexpr std::string_view kSeveralValues = "several-values";
inline constexpr std::string_view kRetiredLink = "retired-link";
inline constexpr std::string_view kTwins = "twins";
inline constexpr std::string_view kInvalidKey = "invalid-key";

/// The predicates of which a graph should give a resource of the profile one value.
rdf::Terms expected_once(const Profile& profile);
/// Of a resource of the profile, or a node. Texts in different languages are one value. The
/// snapshot must know the nodes too.
void find_several_values(const Snapshot& snapshot, const rdf::Term& resource, Flaws& flaws);
/// Links to an IRI of which nothing is left but an `owl:sameAs`.
void find_retired_links(const Snapshot& snapshot, const rdf::Term& alias, Flaws& flaws);
void find_twins(const Snapshot& snapshot, const Dependent& kind, const rdf::Terms& candidates,
                Flaws& flaws);
/// Those in a listing who have something for a key, but no valid one.
void find_invalid_keys(const Profile& profile, const std::vector<KeyedPerson>& keys, Flaws& flaws);

}  // namespace reconciler::merge
