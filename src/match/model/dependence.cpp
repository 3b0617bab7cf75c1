#include "model/dependence.hpp"

#include <algorithm>
#include <bit>

namespace reconciler::match {
namespace {

constexpr double kLeastImplied = 0.4;
/// A field whose agreement nearly always means a match shows nothing about other entities; what it
/// seems to show comes from matches not yet found.
constexpr double kLeastOtherEntities = 0.25;
/// This many pairs are assumed to show no dependence.
constexpr double kDoubtingPairs = 10;

bool names_one_entity(Role role) {
  return role == Role::Email || role == Role::Phone || role == Role::Identifier;
}

}  // namespace

void Dependence::add(const Observation* seen, double pairs, double match) {
  const double other_entities = pairs * (1 - match);
  std::array<double, kMaxFields> present, same;
  uint32_t alike = 0;
  for (size_t field = 0; field < cases_.size(); ++field) {
    present[field] = other_entities * (seen[field].level != kMissing);
    same[field] = other_entities * (seen[field].level == kSame);
    alike |= uint32_t{seen[field].level < kDifferent} << field;
  }
  for (; alike != 0; alike &= alike - 1) {
    const int parent = std::countr_zero(alike);
    Case& found = cases_[parent][seen[parent].level == kSame ? kEqual : kAlike];
    found.pairs += pairs;
    found.other_entities += other_entities;
    for (size_t child = 0; child < cases_.size(); ++child) {
      found.present[child] += present[child];
      found.same[child] += same[child];
    }
  }
}

void Dependence::add(const Dependence& other) {
  for (size_t parent = 0; parent < cases_.size(); ++parent) {
    for (const size_t kind : {kEqual, kAlike}) {
      Case& sum = cases_[parent][kind];
      const Case& part = other.cases_[parent][kind];
      sum.pairs += part.pairs;
      sum.other_entities += part.other_entities;
      std::ranges::transform(sum.present, part.present, sum.present.begin(), std::plus());
      std::ranges::transform(sum.same, part.same, sum.same.begin(), std::plus());
    }
  }
}

std::vector<uint32_t> Dependence::parents_of(uint32_t child, std::span<const Field> fields) const {
  const double chance = fields[child].chance[kSame];
  const auto implies_child = [&](const Case& found) {
    const double agrees = found.same[child] / (found.present[child] + kDoubtingPairs);
    return found.other_entities > kLeastOtherEntities * found.pairs &&
           agrees - chance > kLeastImplied * (1 - chance);
  };
  std::vector<uint32_t> parents;
  for (uint32_t parent = 0; parent < fields.size(); ++parent) {
    const bool rarer = std::pair(fields[parent].chance[kSame], parent) < std::pair(chance, child);
    if (rarer && !names_one_entity(fields[parent].role) &&
        std::ranges::any_of(cases_[parent], implies_child)) {
      parents.push_back(parent);
    }
  }
  return parents;
}

}  // namespace reconciler::match
