#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/match/settings.hpp"

namespace reconciler::match {

struct Parameters;

/// All that is needed to compare records: roles, value frequencies, weights and candidate keys.
/// It finds its columns by name; those that records lack are blank, and others are left alone.
/// It never changes, and copies are cheap.
class Model {
 public:
  explicit Model(std::shared_ptr<const Parameters> parameters)
      : parameters_(std::move(parameters)) {}

  /// Reads what `save` wrote. Throws `BadInput` for anything else.
  static Model load(std::string_view saved);
  /// Versioned JSON. Common values are in it as hashes, which a guess can confirm.
  std::string save() const;

  const std::vector<ColumnRole>& roles() const;
  /// There are several only if sources have different names for it.
  std::vector<std::string> id_columns() const;
  std::optional<std::string> id_column() const;
  /// Those that were added to the built-in ones.
  const std::vector<NameGroup>& nicknames() const;
  /// Whether an earlier version saved it. It then has its roles, nicknames and frequencies, but
  /// only the weights that hold before learning.
  bool is_outdated() const;
  /// Whether it is a configured `DistanceRule`, whose scores are distances.
  bool is_distance_rule() const;
  /// The number of records that it was learned from.
  size_t learned_from() const;
  const Parameters& parameters() const { return *parameters_; }

 private:
  std::shared_ptr<const Parameters> parameters_;
};

}  // namespace reconciler::match
