#include "roles/parts/vocabulary.hpp"
#include "roles/parts/wording.hpp"

namespace reconciler::match {

/// Siblings share it, and unlike a spouse's or an employer's it never changes.
constinit const RoleTraits kParentNameRole = {
    .name = "parent_name",
    .header = {.whole = "father mother vader moeder pere mere vater mutter padre madre pai mae"},
    .tidy = tidy_wording,
    .compare = compare_wording,
    .is_worded = true,
    .is_written = true,
    .levels = kWordingLevels,
    .differs = 0.02,
    .collides = 0.002,
    .conflicts = {kWords40, kWords30, kDifferent},
};

}  // namespace reconciler::match
