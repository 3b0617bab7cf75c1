#include "roles/parts/vocabulary.hpp"
#include "roles/parts/wording.hpp"

namespace reconciler::match {

constinit const RoleTraits kOtherNameRole = {
    .name = "other_name",
    .header =
        {.whole = "parent spouse husband wife partner guardian employer "
                  "werkgever employeur arbeitgeber",
         .words =
             "author authors artist artists composer writer auteur autor brand manufacturer album "
             "maker brewery winery aka alias aliases dba"},
    .tidy = tidy_wording,
    .compare = compare_credits,
    .separators = ";|",
    .is_worded = true,
    .is_written = true,
    .levels = kWordingLevels | LevelSet{kSwapped, kMoved, kStrayed},
    .differs = 0.05,
    .collides = 0.005,
    .conflicts_for_things = {kDifferent},
};

}  // namespace reconciler::match
