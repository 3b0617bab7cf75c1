#include "roles/parts/dates.hpp"
#include "roles/parts/placeholders.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

std::string tidy_birth_date(std::string_view cell, const Reading& reading) {
  const auto date = text::parse_cell_date(cell, reading.date_order);
  return date ? date_digits(*date) : tidy_words(cell);
}

/// Orders and visits are recent; births go back decades.
bool shows_births(const ValueSample& sample) {
  return sample.mostly(looks_like_date) && sample.share([](std::string_view cell) {
    const auto date = text::parse_date(cell);
    return date && date->year < 1990;
  }) > 0.2;
}

bool holds_date_parts(const ValueSample& sample) {
  return !sample.mostly(looks_like_date) && sample.often([](std::string_view cell) {
    return count_digits(cell) > 0 || text::parse_month(tidy_words(cell)).has_value();
  });
}

Level compare_birth_years(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  if (a.hash == b.hash) return kSame;
  return std::abs(std::atoi(std::string(a.text()).c_str()) -
                  std::atoi(std::string(b.text()).c_str())) == 1
             ? kFaint
             : kDifferent;
}

}  // namespace

constinit const RoleTraits kBirthDateRole = {
    .name = "birth_date",
    .header = {.whole = "nele neele",
               .words = "dob ddn born geb fnac",
               .stems = "birth bdate bday geboorte gebdat geburt naiss nacim nascim nascita "
                        "urodzenia fodsel fodelse syntyma рождения 出生 生日 生年月日 생년월일"},
    .allows = holds_dates,
    .shows = shows_births,
    .tidy = tidy_birth_date,
    .compare = [](const Value& a, const Value& b, const Nicknames&) { return compare_dates(a, b); },
    .separators = ";|",
    .nature = Nature::Identity,
    .levels = kDateLevels,
    .differs = 0.002,
    .collides = 0.0001,
    .shared = {0, 1, 0, 0},
    .conflicts = {kOtherNumber, kDifferent},
};

/// With a month and a day it makes a birth date. On its own it is compared as a year.
constinit const RoleTraits kBirthYearRole = {
    .name = "birth_year",
    .header = {.whole = "by yob year yyyy jaar annee jahr ano jahrgang",
               .stems = "birthyear yearofbirth dobyear doby byear birthyr geboortejaar geburtsjahr "
                        "anneenaiss anneedenaiss anonac anodenac"},
    .allows = holds_date_parts,
    .tidy = tidy_code,
    .compare = compare_birth_years,
    .nature = Nature::Identity,
    .levels = {kFaint},
    .differs = 0.005,
    .collides = 0.02,
    .shared = {0, 1, 0, 0},
    .conflicts = {kDifferent},
};

constinit const RoleTraits kBirthMonthRole = {
    .name = "birth_month",
    .header = {.whole = "bm month mm maand mois monat mes",
               .stems = "birthmon monthofbirth dobm bmonth geboortemaand geburtsmonat moisnaiss "
                        "moisdenaiss mesnac mesdenac"},
    .allows = holds_date_parts,
};

constinit const RoleTraits kBirthDayRole = {
    .name = "birth_day",
    .header = {.whole = "bd day dd dag jour tag dia",
               .stems = "birthday dayofbirth dobd bday geboortedag geburtstag journaiss "
                        "jourdenaiss dianac diadenac"},
    .allows =
        [](const ValueSample& sample) {
          return sample.often([](auto cell) { return cell.size() <= 4 && count_digits(cell) > 0; });
        },
};

}  // namespace reconciler::match
