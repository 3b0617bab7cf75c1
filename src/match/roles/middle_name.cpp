#include "roles/parts/personal_names.hpp"
#include "roles/parts/spelling.hpp"

namespace reconciler::match {

constinit const RoleTraits kMiddleNameRole = {
    .name = "middle_name",
    .header = {.whole = "mi mn отчество",
               .words = "middle mname",
               .stems = "middlename middleinit midname midlname secondname segundonombre patronym"},
    .shows =
        [](const ValueSample& sample) {
          return kGivenNameRole.shows(sample) &&
                 sample.share([](auto cell) { return cell.size() <= 2; }) > 0.05;
        },
    .tidy = tidy_personal_name,
    .compare = compare_given_names,
    .is_written = true,
    .nature = Nature::Identity,
    .levels = kSpellingLevels | kScriptLevels | LevelSet{kOtherForm, kSwapped, kMoved, kStrayed},
    .differs = 0.02,
    .collides = 0.02,
    .shared = {0.02, 0.1, 0.5, 0},
    .conflicts = {kDifferent},
};

}  // namespace reconciler::match
