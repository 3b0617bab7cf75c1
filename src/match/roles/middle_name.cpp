#include "roles/parts/personal_names.hpp"
#include "roles/parts/spelling.hpp"

namespace reconciler::match {
namespace {

/// It may end in a first family name, which siblings share: "Clara Tavora" and "Eduarda Tavora".
Level compare_middle_names(const Value& a, const Value& b, const Nicknames& nicknames) {
  const Level level = compare_given_names(a, b, nicknames);
  return a.has_spaces && b.has_spaces && (level == kSimilar || level == kFaint) ? kDifferent
                                                                                : level;
}

}  // namespace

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
    .compare = compare_middle_names,
    .is_written = true,
    .nature = Nature::Identity,
    .levels = kSpellingLevels | kScriptLevels | LevelSet{kOtherForm, kSwapped, kMoved, kStrayed},
    .differs = 0.02,
    .collides = 0.02,
    .shared = {0.02, 0.1, 0.5, 0},
    .conflicts = {kDifferent},
};

}  // namespace reconciler::match
