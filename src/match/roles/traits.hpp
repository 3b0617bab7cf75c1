#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/match/role.hpp"
#include "reconciler/text/date.hpp"
#include "roles/level.hpp"
#include "roles/parts/nicknames.hpp"
#include "roles/value.hpp"
#include "roles/value_sample.hpp"

namespace reconciler::match {

/// Which words of a full name make a field. A title is Mr or Mrs, a generation Jr or Sr.
enum class Piece { Whole, Given, Middle, Family, Title, Generation };

/// Where a field's value is found.
struct Reading {
  /// One; or a date's year, month and day; or a latitude and a longitude.
  std::vector<std::string> columns;
  Piece piece = Piece::Whole;
  text::DateOrder date_order = text::DateOrder::DayFirst;
};

/// What a role's agreement says about two records.
enum class Nature : uint8_t {
  Identity,      ///< Who or what it is. An entity keeps it.
  Contact,       ///< An entity may have several, and few share one.
  Location,      ///< Changes with a move, and neighbours share it.
  Circumstance,  ///< Can speak against a match, but never tells one from relatives.
};

/// The kinds of entities that are alike, and yet not one.
enum Kin : uint8_t {
  kHousemates,  ///< A family, colleagues, the firms in a building, the models of a product.
  kTwins,
  kNamesakes,  ///< People with one name, such as a father and his son.
  kBranches,   ///< Things with one name, in other places or editions.
};
inline constexpr size_t kKinds = 4;
using KinRates = std::array<double, kKinds>;

/// Lists of folded words, one space apart, by which a header suggests a role.
struct HeaderWords {
  std::string_view whole;  ///< All of the header's letters.
  std::string_view words;  ///< One of its words.
  std::string_view stems;  ///< Anywhere in its letters.
};

/// All that is particular to a role. Each has its file in this folder.
struct RoleTraits {
  std::string_view name;
  HeaderWords header;
  /// Whether the values allow what the header suggests. If null, any do.
  bool (*allows)(const ValueSample&) = nullptr;
  /// Whether the values show the role under a header that suggests none.
  bool (*shows)(const ValueSample&) = nullptr;

  /// Takes a trimmed cell. Blanks and placeholders give nothing.
  std::string (*tidy)(std::string_view cell, const Reading&) = nullptr;
  /// Takes values that are neither blank nor lists.
  Level (*compare)(const Value&, const Value&, const Nicknames&) = nullptr;
  /// The two candidate keys of a value beside the whole. If null, its start and its end.
  uint64_t (*half_key)(std::string_view text, bool second) = nullptr;
  std::string_view separators;  ///< Of several values in one cell.
  bool is_worded = false;       ///< Its words are weighed by their rarity.
  bool is_written = false;      ///< It may be in another script.
  bool may_stray = false;       ///< Into another column of the role, as a second phone does.

  Nature nature = Nature::Circumstance;
  LevelSet levels;  ///< Those that it has beside "same" and "different".
  // What is assumed before learning.
  double differs = 0;      ///< In two records of one entity.
  double collides = 0;     ///< Is the same for two unrelated entities.
  KinRates shared = {};    ///< By each kind of relatives. Not used for a circumstance.
  LevelSet usual_for_kin;  ///< Near misses that relatives show far more often than strangers.

  /// Objections: differences that keep a pair apart until the file's matches show them often.
  LevelSet conflicts;
  LevelSet conflicts_for_things;  ///< More of them, where records are not about people.
};

const RoleTraits& traits_of(Role role);

/// The order in which roles get to claim a column, so "birth_place" is a place and "email_address"
/// no address.
std::span<const Role> roles_by_precedence();

/// A cell in the form in which it is compared. The items of a list are joined by `kItemMark`.
std::string tidy(std::string_view cell, Role role, const Reading& reading = {});
inline constexpr char kItemMark = '|';

/// Takes values that are not blank. Of lists, the closest items count.
Level compare(const Value& a, const Value& b, const RoleTraits& role, const Nicknames& nicknames);

inline bool is_name_part(Role role) {
  return role == Role::GivenName || role == Role::MiddleName || role == Role::FamilyName;
}

inline bool is_date(Role role) { return role == Role::BirthDate || role == Role::Date; }

extern const RoleTraits kIdRole, kIgnoreRole, kGivenNameRole, kMiddleNameRole, kFamilyNameRole,
    kFullNameRole, kNameRole, kBirthDateRole, kBirthYearRole, kBirthMonthRole, kBirthDayRole,
    kDateRole, kGenderRole, kAddressRole, kPlaceRole, kPostcodeRole, kPhoneRole, kEmailRole,
    kIdentifierRole, kNumberRole, kTextRole, kOtherNameRole, kCoordinatesRole, kLatitudeRole,
    kLongitudeRole, kVariantRole, kParentNameRole, kAgeRole, kWebsiteRole, kYearRole;

}  // namespace reconciler::match
