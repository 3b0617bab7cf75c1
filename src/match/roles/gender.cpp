#include "roles/parts/personal_names.hpp"
#include "roles/parts/placeholders.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// The role also serves for Mr and Mrs, and for Jr and Sr, which stand in names.
std::string tidy_gender(std::string_view cell, const Reading& reading) {
  if (reading.piece != Piece::Whole) return tidy_personal_name(cell, reading);
  std::string folded = tidy_words(cell);
  if (is_among(folded, "male man homme masculin mannlich mann hombre masculino maschio м 男"))
    return "m";
  if (is_among(folded, "female woman v vrouw femme feminin w weiblich mujer femenino femmina ж 女"))
    return "f";
  return folded == "u" ? "" : folded;
}

/// "F" also stands for false, and "M" for medium, so both must be there.
bool shows_genders(const ValueSample& sample) {
  const auto share_of = [&](std::string_view gender) {
    return sample.share([&](std::string_view cell) { return tidy_gender(cell, {}) == gender; });
  };
  const double male = share_of("m"), female = share_of("f");
  return male > 0 && female > 0 && male + female >= 0.7;
}

}  // namespace

constinit const RoleTraits kGenderRole = {
    .name = "gender",
    .header = {.whole = "пол 性别 性別",
               .words = "sex sexe sexo sesso genero",
               .stems = "gender geslacht geschlecht"},
    .shows = shows_genders,
    .tidy = tidy_gender,
    .compare = [](const Value& a, const Value& b,
                  const Nicknames&) { return a.hash == b.hash ? kSame : kDifferent; },
    .nature = Nature::Identity,
    .differs = 0.01,
    .collides = 0.5,
    .shared = {0, 0.3, 1, 0},
};

}  // namespace reconciler::match
