#include "model/objections.hpp"

#include "model/constants.hpp"

namespace reconciler::match {

namespace {

/// Whether records have a name and somewhere to reach it, which is enough to say what they are.
bool are_anchored(std::span<const Field> fields) {
  const auto locates = [](const Field& any) {
    const Nature nature = traits_of(any.role).nature;
    return nature == Nature::Contact || (nature == Nature::Location && any.role != Role::Place);
  };
  return has_role(fields, Role::Name) && std::ranges::any_of(fields, locates);
}

double most_odds_at(const Field& field, size_t level) {
  const bool lasts = is_name_affix(field) || level == kOtherForm;
  return kObjectedOdds + (lasts ? 0 : field.proven[level] / kShareThatLifts);
}

}  // namespace

LevelSet conflicts_of(const Field& field, std::span<const Field> fields) {
  const RoleTraits& role = traits_of(field.role);
  if (is_name_affix(field)) return {kDifferent};
  // Another author makes another book, but another contact no other firm.
  if (are_about_people(fields) || (field.role == Role::OtherName && are_anchored(fields)))
    return role.conflicts;
  // With nothing else to go by, the next phone of a series cannot be told from a slip.
  const auto tells = [](const Field& any) {
    return traits_of(any.role).nature != Nature::Circumstance;
  };
  const bool alone = role.nature == Nature::Contact && std::ranges::count_if(fields, tells) == 1;
  return role.conflicts | role.conflicts_for_things |
         (alone ? role.usual_for_kin | LevelSet{kTypo} : LevelSet());
}

LevelSet lasting_conflicts_of(const Field& field, std::span<const Field> fields) {
  return traits_of(field.role).nature == Nature::Circumstance && are_anchored(fields)
             ? LevelSet()
             : conflicts_of(field, fields);
}

uint16_t Objections::signs_of(Role role, Level level) {
  const auto when = [](bool holds, Sign sign) { return static_cast<uint16_t>(holds ? sign : 0); };
  const bool close = nearness_of(level) == kClose;
  switch (role) {
    case Role::Gender:
      return when(level == kDifferent, kOtherGender) | when(level == kFaint, kLoneJunior);
    case Role::GivenName:
      return when(level > kInitial && level != kSwapped && level != kMoved, kInexactGivenName);
    case Role::FamilyName:
      return when(level == kDifferent, kOtherFamilyName) |
             when(level == kTypos || level == kSimilar || level == kFaint, kNearFamilyName);
    case Role::Name:
      return when(level == kOtherForm, kAffiliate);
    case Role::Identifier:
      return when(level == kSame, kSameIdentifier) | when(close, kSameOwnCode);
    case Role::Email:
      return when(close && level != kGeneric, kSameOwnCode);
    case Role::BirthDate:
      return when(close, kSameBirth);
    case Role::Place:
      return when(close, kSamePlace);
    default:
      return when(close && traits_of(role).nature != Nature::Circumstance &&
                      traits_of(role).nature != Nature::Identity,
                  kSameHome);
  }
}

Objections::Objections(std::span<const Field> fields) : effects_(fields.size()) {
  for (uint32_t index = 0; index < fields.size(); ++index) {
    const Field& field = fields[index];
    is_firm_.push_back(is_name_affix(field) || field.role == Role::Identifier ||
                       !are_about_people(fields));
    if (field.is_idle) continue;
    if (field.role == Role::Name) name_ = index;
    if (field.role == Role::BirthDate) birth_date_ = index;
    if (field.role == Role::FamilyName) {
      family_name_ = index;
      of_other_family_ = most_odds_at(field, kDifferent);
    }
    if (field.role == Role::Gender && !is_name_affix(field)) gender_ = index;
    if (is_generation(field)) generation_ = index;
    const LevelSet conflicts = conflicts_of(field, fields);
    for (size_t level = 0; level < kLevels; ++level) {
      Effect& effect = effects_[index][level];
      effect.signs = signs_of(field.role, static_cast<Level>(level));
      if (conflicts.has(level)) effect.most_odds = most_odds_at(field, level);
    }
  }
}

Objection Objections::against(const Observation* seen) const {
  Objection strongest;
  unsigned signs = 0;
  double of_birth = Objection::kNone;
  for (uint32_t field = 0; field < effects_.size(); ++field) {
    const Effect& effect = effects_[field][seen[field].level];
    signs |= effect.signs;
    if (field == birth_date_ && seen[field].level != kDifferent) {
      of_birth = effect.most_odds;
      continue;
    }
    if (effect.most_odds < strongest.most_odds) strongest = {effect.most_odds, field};
  }
  const auto has = [&](unsigned all) { return (signs & all) == all; };
  const auto lacks = [&](unsigned any) { return (signs & any) == 0; };
  // Namesakes of one generation do not share a mailbox, as a father and son may.
  if (!has(kSameOwnCode) && of_birth < strongest.most_odds) strongest = {of_birth, birth_date_};
  // No two people share an identifier.
  if (has(kSameIdentifier) && !is_firm_[strongest.field]) return {};
  // A near name and another gender are a twin's.
  if (has(kOtherGender | kInexactGivenName)) return {kObjectedOdds, gender_};
  // A couple may have one name.
  if (has(kOtherGender | kSameHome) && lacks(kSameBirth | kSameOwnCode))
    return {kObjectedOdds, gender_};
  // The firms of a group have one name, and nothing else here says that these are one.
  if (has(kAffiliate) && lacks(kSameHome | kSamePlace | kSameOwnCode | kSameBirth))
    return {kObjectedOdds, name_};
  // A father seldom writes "Sr".
  if (has(kLoneJunior) && lacks(kSameBirth | kSameOwnCode)) return {kObjectedOdds, generation_};
  // Pellow and Fellows may work in one office.
  if (has(kNearFamilyName) && lacks(kSameBirth | kSameOwnCode))
    return {kObjectedOdds, family_name_};
  // Colleagues share a given name and an office, and strangers a given name and a birth date.
  if (has(kOtherFamilyName) && !has(kSameOwnCode) && !has(kSameBirth | kSameHome)) {
    const double most_odds = has(kSameBirth) ? of_other_family_ : kObjectedOdds;
    if (most_odds <= strongest.most_odds) return {most_odds, family_name_};
  }
  return strongest;
}

}  // namespace reconciler::match
