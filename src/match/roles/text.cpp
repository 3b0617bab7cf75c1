#include "roles/parts/vocabulary.hpp"
#include "roles/parts/wording.hpp"

namespace reconciler::match {

constinit const RoleTraits kTextRole = {
    .name = "text",
    .tidy = tidy_wording,
    .compare = compare_wording,
    .separators = "|",
    .is_worded = true,
    .levels = kWordingLevels,
    .differs = 0.1,
    .collides = 0.05,
    .conflicts_for_things = {kOtherDigit, kOtherNumber},
};

}  // namespace reconciler::match
