#include "roles/parts/personal_names.hpp"

namespace reconciler::match {

/// It is compared as a given, a middle and a family name.
constinit const RoleTraits kFullNameRole = {
    .name = "full_name",
    .header = {.whole = "person customer patient employee student member player 姓名 氏名 фио 성명",
               .words = "name naam nom nombre nome namn navn",
               .stems = "fullname personname"},
    .allows =
        [](const ValueSample& sample) {
          return sample.often([](auto cell) {
            return !tidy(cell, Role::GivenName).empty() &&
                   cell.find_first_not_of("0123456789") != cell.npos;
          });
        },
    .shows = [](const ValueSample& sample) { return share_of_given_names(sample) >= 0.2; },
    .tidy = tidy_personal_name,
};

}  // namespace reconciler::match
