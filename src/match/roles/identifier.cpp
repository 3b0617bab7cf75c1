#include "roles/parts/placeholders.hpp"
#include "roles/parts/spelling.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// A DOI loses the address around it.
std::string tidy_identifier(std::string_view cell, const Reading& reading) {
  constexpr std::string_view kResolver = "doi.org/";
  if (const size_t at = cell.find(kResolver); at != std::string_view::npos)
    cell.remove_prefix(at + kResolver.size());
  return tidy_code(cell, reading);
}

/// Whether one is the other ISBN with 978 in front, and so with another check digit.
bool are_one_isbn(std::string_view a, std::string_view b) {
  if (a.size() < b.size()) std::swap(a, b);
  if (a.size() != 13 || !a.starts_with("978") || b.size() > 10) return false;
  a = a.substr(3, 9);
  return a.substr(std::min(a.find_first_not_of('0'), a.size())) == b.substr(0, b.size() - 1);
}

/// Codes are handed out in series, so a common start makes them no more alike.
Level compare_identifiers(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  if (a.hash == b.hash) return kSame;
  if (are_one_isbn(a.text(), b.text())) return kSame;
  if (std::min(a.size, b.size) < 4) return kDifferent;
  if (edits_within(a, b, 1) == 1) return kTypo;
  const auto holds = [](std::string_view x, std::string_view y) {
    return x.starts_with(y) || x.ends_with(y);
  };
  return holds(a.text(), b.text()) || holds(b.text(), a.text()) ? kContained : kDifferent;
}

}  // namespace

constinit const RoleTraits kIdentifierRole = {
    .name = "identifier",
    .header =
        {.words =
             "ssn rrn bsn nir nif dni nie cpf insz niss nino nhs npi vat btw ein lei "
             "duns kvk kbo isbn ean upc gtin doi iban siret siren mpn orcid vin imo mmsi iata icao "
             "ust inn инн pesel nip regon cnp cnpj curp rut ahv abn gstin aadhaar isin isrc",
         .stems = "companynum companyno charitynum registrationnum ondernemingsnummer "
                  "codicefiscale partitaiva personnummer steuernummer socsec socialsec nationalid "
                  "nationalnum rijksregister passport taxid "
                  "taxnum licensenum licencenum licenseno licenceno driverslic modelno "
                  "modelnum partno partnum serialn"},
    .allows =
        [](const ValueSample& sample) {
          return sample.often([](auto cell) { return cell.size() >= 3; });
        },
    .shows =
        [](const ValueSample& sample) {
          return sample.mostly(
              [](auto cell) { return cell.size() >= 9 && count_digits(cell) == cell.size(); });
        },
    .tidy = tidy_identifier,
    .compare = compare_identifiers,
    .separators = ";|",
    .nature = Nature::Identity,
    .levels = {kTypo, kContained},
    .differs = 0.002,
    .collides = 0.00001,
    .shared = {0.002, 0.002, 0.002, 0.1},
    .usual_for_kin = {kTypo},
    .conflicts = {kDifferent},
    .conflicts_for_things = {kTypo},
};

}  // namespace reconciler::match
