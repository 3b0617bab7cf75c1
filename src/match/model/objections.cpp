#include "model/objections.hpp"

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

enum Sign : Signs {
  kSameIdentifier = 1 << 0,
  kSameOwnCode = 1 << 1,  ///< An identifier or a personal mailbox.
  kNearOwnCode = 1 << 2,  ///< The same, or a slip apart.
  kSameBirth = 1 << 3,
  kNearBirth = 1 << 4,
  kSameHome = 1 << 5,  ///< An address or a phone.
  kOtherPlace = 1 << 6,
  kSameGivenName = 1 << 7,
  kInexactGivenName = 1 << 8,
};
/// Either shows that two records are not those of a couple, or of colleagues.
constexpr Signs kBirthOrCode = kNearBirth | kNearOwnCode;

Signs signs_of(Role role, Level level) {
  const auto when = [](bool holds, Signs signs) { return holds ? signs : 0; };
  const bool close = nearness_of(level) == kClose, same = level <= kVariant;
  const Nature nature = traits_of(role).nature;
  switch (role) {
    case Role::GivenName:
      return when(level <= kTypo, kSameGivenName) |
             when(level > kInitial && level != kSwapped && level != kMoved, kInexactGivenName);
    case Role::Identifier:
      return when(same, kSameIdentifier | kSameOwnCode) | when(close, kNearOwnCode);
    case Role::Email:
      return when(same, kSameOwnCode) | when(close && level != kGeneric, kNearOwnCode);
    case Role::BirthDate:
      return when(same, kSameBirth) | when(close, kNearBirth);
    case Role::Place:
      return when(level == kDifferent, kOtherPlace);
    default:
      return when(close && (nature == Nature::Contact || nature == Nature::Location), kSameHome);
  }
}

double odds_lifted_by(double share, const Field& field, Level level) {
  return kObjectedOdds + field.proven[level] / share;
}

/// The differences that relatives have, and what in the other fields shows that they are none.
std::vector<Ground> grounds_of_relatives(const Field& field, Level level) {
  const auto lifted = [&](double share) { return odds_lifted_by(share, field, level); };
  // A father seldom writes "Sr".
  if (is_generation(field) && level == kFaint) return {{0, kBirthOrCode}};
  if (is_name_affix(field)) return {};
  // Twins have near names, and a couple may have one name.
  if (field.role == Role::Gender && level == kDifferent) {
    return {{kInexactGivenName, kSameIdentifier},
            {kSameHome, kBirthOrCode | kSameGivenName},
            {kSameHome, kBirthOrCode, lifted(kLiftsHousemates)}};
  }
  // Colleagues share a given name and an office, and strangers a given name and a birth date.
  if (field.role == Role::FamilyName && level == kDifferent)
    return {{0, kBirthOrCode}, {0, kNearOwnCode | kSameHome, lifted(kLiftsSlip)}};
  // So do Pellow and Fellows.
  if (field.role == Role::FamilyName && LevelSet{kTypos, kSimilar, kFaint}.has(level)) {
    return {{0, kBirthOrCode, lifted(kLiftsHousemates)},
            {0, kSameBirth | kSameOwnCode, lifted(kLiftsSlip)},
            {kOtherPlace, kSameHome | kNearOwnCode, lifted(kLiftsSlip)}};
  }
  // The parts of a university are in one town, and the firms of a group in one building.
  if (field.role == Role::Name && (level == kOtherForm || level == kOfGroup))
    return {{0, kSameHome | kBirthOrCode}};
  return {};
}

/// Twins pass for matches with another given name, unless identifiers tell them apart. So without
/// those, it takes more such matches for each record than a file can have twins.
double share_beyond_twins(const Field& given, Level level, const Parameters& parameters) {
  // Where names are mostly in two scripts, a likeness is as much as transliteration leaves.
  if (level != kDifferent && given.match[kSounds] > given.match[kSame]) return kLiftsSlip;
  const auto is_usual_identifier = [&](const Field& field) {
    return field.role == Role::Identifier && 2 * field.filled > parameters.records;
  };
  if (std::ranges::any_of(parameters.fields, is_usual_identifier)) return kLiftsHousemates;
  const double matches_a_record =
      parameters.match_odds * static_cast<double>(parameters.records) / 2;
  return (level == kDifferent ? kLiftsTwins : kLiftsNearTwins) / matches_a_record;
}

/// For a level that is one of the field's conflicts.
Ground ground_of_conflict(const Field& field, Level level, const Parameters& parameters,
                          bool one_per_source) {
  const bool of_people = are_about_people(parameters.fields);
  if (is_name_affix(field)) return {};  // It holds for every pair, and for good.
  // No two people share an identifier, nor namesakes of one generation a mailbox.
  Signs unless = of_people && field.role != Role::Identifier ? Signs{kSameIdentifier} : 0;
  if (field.role == Role::BirthDate && level != kDifferent) unless |= kNearOwnCode;
  if (level == kOtherForm) return {0, unless};
  if (level == kOfGroup)
    return {0, kSameIdentifier, odds_lifted_by(kLiftsHousemates, field, level)};
  if (field.role == Role::GivenName)
    return {0, unless, odds_lifted_by(share_beyond_twins(field, level, parameters), field, level)};
  // Few things move. But where no source has a thing twice, its branches would show as rivals.
  const bool may_be_branch = traits_of(field.role).nature == Nature::Location && !one_per_source;
  return {0, unless, odds_lifted_by(may_be_branch ? kLiftsBranches : kLiftsSlip, field, level)};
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

bool may_name_a_variant(const Field& field, std::span<const Field> fields) {
  return (field.role == Role::Text || field.role == Role::Number) && !field.is_prose &&
         !are_about_people(fields) && !are_anchored(fields);
}

LevelSet lasting_conflicts_of(const Field& field, std::span<const Field> fields) {
  return traits_of(field.role).nature == Nature::Circumstance && are_anchored(fields)
             ? LevelSet()
             : conflicts_of(field, fields);
}

Objections::Objections(const Parameters& parameters, bool one_per_source)
    : signs_(parameters.fields.size()), grounds_(parameters.fields.size()) {
  const std::span<const Field> fields = parameters.fields;
  for (size_t index = 0; index < fields.size(); ++index) {
    const Field& field = fields[index];
    const LevelSet conflicts = conflicts_of(field, fields);
    for (size_t i = 0; i < kLevels && !field.is_idle; ++i) {
      const auto level = static_cast<Level>(i);
      signs_[index][level] = signs_of(field.role, level);
      auto& grounds = grounds_[index][level] = grounds_of_relatives(field, level);
      if (conflicts.has(level))
        grounds.push_back(ground_of_conflict(field, level, parameters, one_per_source));
    }
  }
}

Objection Objections::against(const Observation* seen) const {
  Signs signs = 0;
  for (size_t field = 0; field < signs_.size(); ++field) signs |= signs_[field][seen[field].level];
  Objection strongest;
  for (uint32_t field = 0; field < grounds_.size(); ++field) {
    for (const auto& [given, unless, most_odds] : grounds_[field][seen[field].level]) {
      if ((signs & (given | unless)) == given && most_odds < strongest.most_odds)
        strongest = {most_odds, field};
    }
  }
  return strongest;
}

}  // namespace reconciler::match
