#include "roles/parts/personal_names.hpp"
#include "roles/parts/spelling.hpp"

namespace reconciler::match {

constinit const RoleTraits kGivenNameRole = {
    .name = "given_name",
    .header = {.whole = "first fn 名 имя 이름",
               .words = "fname given imie jmeno",
               .stems = "firstn namefirst forename givenn christianname voorna roepnaam prenom "
                        "vorname primernombre fornamn fornavn etunimi"},
    .shows =
        [](const ValueSample& sample) {
          return share_of_given_names(sample) >= 0.2 && !sample.mostly(has_several_words);
        },
    .tidy = tidy_personal_name,
    .compare = compare_given_names,
    .separators = ";|",
    .is_written = true,
    .nature = Nature::Identity,
    .levels = kSpellingLevels | kScriptLevels | LevelSet{kOtherForm, kSwapped, kMoved, kStrayed},
    .differs = 0.002,
    .collides = 0.005,
    .shared = {0, 0, 1, 0},
    .usual_for_kin = {kContained, kLookalike, kOtherForm, kSimilar, kFaint, kStrayed},
    .conflicts = {kLookalike, kOtherForm, kSimilar, kFaint, kDifferent},
};

}  // namespace reconciler::match
