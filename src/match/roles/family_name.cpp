#include "reconciler/text/fold.hpp"
#include "roles/parts/personal_names.hpp"
#include "roles/parts/spelling.hpp"

namespace reconciler::match {
namespace {

/// "Lord" and "Dame" are family names too.
std::string tidy_family_name(std::string_view cell, const Reading& reading) {
  std::string name = tidy_personal_name(cell, reading);
  if (name.empty() && reading.piece == Piece::Whole && (cell.size() == 4 && cell[1] != 'r'))
    name = tidy(cell, Role::Place);
  return name;
}

/// "Groessmueller", and "Größmüller" once it has lost its dots.
bool differ_by_umlauts(std::string_view a, std::string_view b) {
  const auto without_added_e = [](std::string_view name) {
    std::string rest;
    for (const char c : name) {
      if (c != 'e' || !(rest.ends_with('a') || rest.ends_with('o') || rest.ends_with('u')))
        rest += c;
    }
    return rest;
  };
  return without_added_e(a) == without_added_e(b);
}

/// Particles move, shrink and are shared by many, so the rest of the name decides.
Level compare_family_names(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  if (a.hash == b.hash || (!a.has_spaces && !b.has_spaces) || a.has_latin || b.has_latin) {
    const Level level = compare_spellings(a, b);
    return level == kTypos && differ_by_umlauts(a.text(), b.text()) ? kVariant : level;
  }
  const std::string_view x = without_particles(a.text()), y = without_particles(b.text());
  if (x == y) return kVariant;
  const Level of_cores = compare_spellings(value_of(x), value_of(y));
  return x.size() < a.size && y.size() < b.size ? of_cores
                                                : std::min(of_cores, compare_spellings(a, b));
}

}  // namespace

constinit const RoleTraits kFamilyNameRole = {
    .name = "family_name",
    .header = {.whole = "last ln family 姓 фамилия 성",
               .words = "lname prijmeni soyad",
               .stems = "lastn namelast surname familyn namefamily maiden achternaam familienaam "
                        "nachname familienname "
                        "nomdefamille apellido cognome sobrenome nazwisko efternamn efternavn "
                        "etternavn sukunimi geburtsname birthname meisjesnaam nomdenaissance"},
    .tidy = tidy_family_name,
    .compare = compare_family_names,
    .separators = ";|",
    .is_written = true,
    .nature = Nature::Identity,
    .levels = kSpellingLevels | kScriptLevels | LevelSet{kOtherForm, kSwapped, kMoved},
    .differs = 0.02,
    .collides = 0.001,
    .shared = {0.8, 1, 1, 0},
    .conflicts = {kOtherForm},
};

}  // namespace reconciler::match
