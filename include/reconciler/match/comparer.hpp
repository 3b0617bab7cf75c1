#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "reconciler/match/model.hpp"
#include "reconciler/match/records.hpp"

namespace reconciler::match {

/// A key that more records share than this says too little to be worth following.
inline constexpr size_t kMaxBlock = 200;

struct FieldEvidence {
  std::string field;
  std::string first;  ///< The closest pair of values, as compared: folded and tidied.
  std::string second;
  std::string agreement;  ///< "same", "variant", "typo", "different", "missing" and so on.
  double weight = 0;      ///< In bits; positive speaks for a match. Or the field's distance.
};

/// The score is `prior`, `relatives` and the fields' weights added up, in bits.
/// Under a `DistanceRule` it is the distance, and the probability is 0 or 1.
struct Explanation {
  std::vector<FieldEvidence> fields;
  double prior = 0;      ///< The odds for two records picked at random.
  double relatives = 0;  ///< What is taken off because relatives would agree as much.
  double score = 0;
  double probability = 0;
  std::string
      objection;  ///< A difference that no agreement outweighs, or a rule, which makes it 0.
};

/// Compares records under a fixed model. The records must outlive it. Safe to share.
class Comparer {
 public:
  /// Of the settings it uses the rules, and `one_per_source`, under which a match may be likelier.
  Comparer(const Records& records, const Model& model, const Settings& settings = {});
  ~Comparer();

  /// Records that share a key are candidates. The keys depend only on the record and the model.
  std::vector<uint64_t> keys(uint32_t row) const;

  /// Whether two groups of rows, neither empty, are one entity. Each group's values count together.
  Explanation explain(std::span<const uint32_t> first, std::span<const uint32_t> second) const;
  Explanation explain(uint32_t first, uint32_t second) const {
    return explain({&first, 1}, {&second, 1});
  }

 private:
  struct State;
  std::unique_ptr<const State> state_;
};

}  // namespace reconciler::match
