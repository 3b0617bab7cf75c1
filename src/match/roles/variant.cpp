#include "roles/parts/vocabulary.hpp"
#include "roles/parts/wording.hpp"

namespace reconciler::match {

/// What tells the variants of a product apart, which have all else in common.
constinit const RoleTraits kVariantRole = {
    .name = "variant",
    .header = {.words = "colour color size flavour flavor variant edition capacity material finish "
                        "kleur maat smaak couleur taille farbe grosse talla sabor"},
    .tidy = tidy_wording,
    .compare = compare_wording,
    .is_worded = true,
    .levels = kWordingLevels,
    .differs = 0.01,
    .collides = 0.2,
    .conflicts_for_things =
        kRungs | LevelSet{kLookalike, kOtherForm, kOfGroup, kOtherDigit, kOtherNumber, kDifferent},
};

}  // namespace reconciler::match
