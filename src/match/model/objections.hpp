#pragma once

#include <string>
#include <vector>

#include "schema/encoded.hpp"

namespace reconciler::match {

/// A difference that no agreement outweighs, since relatives agree in all the rest too.
struct Objection {
  static constexpr double kNone = 1e300;
  double most_odds = kNone;
  uint32_t field = 0;
};

class Objections {
 public:
  explicit Objections(std::span<const Field> fields);

  /// The strongest one, given an observation for each field.
  Objection against(const Observation* seen) const;

 private:
  /// What a level of a field has to do with the objections that span fields.
  enum Sign : uint16_t {
    kOtherGender = 1,
    kInexactGivenName = 2,
    kOtherFamilyName = 4,
    kSameOwnCode = 8,  ///< An identifier or a personal mailbox.
    kSameBirth = 16,
    kSameHome = 32,
    kSameIdentifier = 64,
    kLoneJunior = 128,
    kAffiliate = 256,
    kSamePlace = 512,
    kNearFamilyName = 1024,  ///< More than one edit apart.
  };
  struct Effect {
    double most_odds = Objection::kNone;
    uint16_t signs = 0;
  };

  static uint16_t signs_of(Role role, Level level);

  std::vector<std::array<Effect, kLevels + 1>> effects_;
  std::vector<bool> is_firm_;   ///< Whether a field objects even to a shared identifier.
  double of_other_family_ = 0;  ///< The odds at most for another family name with one birth date.
  uint32_t name_ = 0, gender_ = 0, generation_ = 0, family_name_ = 0, birth_date_ = kMaxFields;
};

/// The levels at which a field objects, unless the file has shown them to be usual.
LevelSet conflicts_of(const Field& field, std::span<const Field> fields);

/// Those of them that only a minority of matches can show. A thing with a name and an address is
/// one, whatever else its rows say; without them, another size or date may be all that tells.
LevelSet lasting_conflicts_of(const Field& field, std::span<const Field> fields);

}  // namespace reconciler::match
