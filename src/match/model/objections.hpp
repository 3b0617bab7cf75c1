#pragma once

#include <vector>

#include "model/constants.hpp"
#include "schema/encoded.hpp"

namespace reconciler::match {

/// A difference that no agreement outweighs, since relatives agree in all the rest too.
struct Objection {
  static constexpr double kNone = 1e300;
  double most_odds = kNone;
  uint32_t field = 0;
};

/// What the fields of a pair show, as far as it bears on the objections of other fields.
using Signs = uint32_t;

/// A field's level objects in a pair that has all the signs of `given`, and none of `unless`.
struct Ground {
  Signs given = 0, unless = 0;
  double most_odds = kObjectedOdds;
};

class Objections {
 public:
  Objections(const Parameters& parameters, bool one_per_source);

  /// The strongest one, given an observation for each field.
  Objection against(const Observation* seen) const;

 private:
  std::vector<std::array<Signs, kLevels + 1>> signs_;
  std::vector<std::array<std::vector<Ground>, kLevels + 1>> grounds_;
};

/// The levels at which a field objects, unless the file has shown them to be usual.
LevelSet conflicts_of(const Field& field, std::span<const Field> fields);

/// Whether any difference in a text or a number may be all that tells two things apart, as a
/// flavour does.
bool may_name_a_variant(const Field& field, std::span<const Field> fields);
/// At these levels it has other words, and no mere slip.
inline bool names_another_variant(size_t level) { return level >= kCodeStart && level != kMissing; }

/// The conflicts that only a minority of matches can show. A thing with a name and an address is
/// one, whatever else its rows say; without them, another size or date may be all that tells.
LevelSet lasting_conflicts_of(const Field& field, std::span<const Field> fields);

}  // namespace reconciler::match
