#include "roles/parts/placeholders.hpp"
#include "roles/parts/spelling.hpp"

namespace reconciler::match {

constinit const RoleTraits kPostcodeRole = {
    .name = "postcode",
    .header = {.whole = "pc cp cap индекс",
               .words = "zip lzip plz pcode psc npa cep pincode",
               .stems = "postcode postal zipcode postleitzahl pocztowy postnummer postnr"},
    .allows =
        [](const ValueSample& sample) {
          return sample.often([](auto cell) { return cell.size() <= 12; });
        },
    .tidy = tidy_code,
    .compare = [](const Value& a, const Value& b,
                  const Nicknames&) { return compare_spellings(a, b); },
    .separators = ";|",
    .nature = Nature::Location,
    .levels = {kTypo, kContained, kLookalike, kTypos, kSimilar, kFaint},
    .differs = 0.1,
    .collides = 0.005,
    .shared = {0.85, 1, 0.7, 0.05},
};

}  // namespace reconciler::match
