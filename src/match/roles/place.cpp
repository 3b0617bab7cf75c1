#include "roles/parts/placeholders.hpp"
#include "roles/parts/spelling.hpp"

namespace reconciler::match {

constinit const RoleTraits kPlaceRole = {
    .name = "place",
    .header = {.whole = "st cty pob lcity lstate город 城市",
               .words = "city town suburb state county country province region place district "
                        "municipality stad gemeente plaats land "
                        "ville commune pays lieu ort stadt ciudad pais provincia lugar municipio "
                        "citta comune cidade gemeinde kreis bundesland miasto miejscowosc obec "
                        "mesto kommune village "
                        "borough parish canton departement",
               .stems = "birthplace woonplaats geboorteplaats wohnort geburtsort locali cityname"},
    .tidy = tidy_words,
    .compare = [](const Value& a, const Value& b,
                  const Nicknames&) { return minding_numbers(compare_spellings(a, b), a, b); },
    .separators = ";|",
    .is_written = true,
    .nature = Nature::Location,
    .levels = kSpellingLevels | kScriptLevels | LevelSet{kOtherDigit, kOtherNumber},
    .differs = 0.1,
    .collides = 0.1,
    .shared = {0.9, 1, 0.8, 0.3},
};

}  // namespace reconciler::match
