#include "roles/parts/vocabulary.hpp"
#include "roles/parts/wording.hpp"

namespace reconciler::match {

constinit const RoleTraits kNameRole = {
    .name = "name",
    .header =
        {.whole =
             "company firm business organisation organization org institution affiliation bedrijf "
             "organisatie entreprise societe firma unternehmen empresa product item supplier "
             "vendor label song track film movie nazwa nazev наименование название",
         .words = "title titel titre titulo",
         .stems = "companyname businessname productname orgname nameorg organisationname "
                  "organizationname "
                  "legalname tradename bedrijfsnaam firmenname raisonsocial razonsocial denominat"},
    // A title may also be "Mrs".
    .allows =
        [](const ValueSample& sample) {
          return sample.often(
              [](auto cell) { return cell.size() > 5 || !tidy(cell, Role::GivenName).empty(); });
        },
    .tidy = tidy_name,
    .compare = compare_wording,
    .separators = "|",
    .is_worded = true,
    .is_written = true,
    .nature = Nature::Identity,
    .levels = kWordingLevels | LevelSet{kSwapped, kMoved, kStrayed},
    .differs = 0.005,
    .collides = 0.00002,
    .shared = {0, 0, 0, 1},
    .usual_for_kin = kRungs | LevelSet{kLookalike, kSimilar, kCodeStart, kOtherForm, kOfGroup,
                                       kOtherDigit, kOtherNumber},
    .conflicts = {kOfGroup, kOtherDigit, kOtherNumber, kDifferent},
};

}  // namespace reconciler::match
