#include "model/priors.hpp"

#include <algorithm>
#include <numeric>

namespace reconciler::match {
namespace {

struct RolePrior {
  double differs;   ///< In two records of one entity.
  double collides;  ///< Is the same for two unrelated entities.
  double shared;    ///< By relatives.
};

RolePrior prior_of(Role role) {
  switch (role) {
    case Role::GivenName:
      return {0.0004, 0.005, 0.04};
    case Role::MiddleName:
      return {0.03, 0.02, 0.04};
    case Role::FamilyName:
      return {0.02, 0.001, 0.8};
    case Role::Name:
      return {0.005, 0.0005, 0.04};
    case Role::BirthDate:
      return {0.001, 0.0001, 0.04};
    case Role::Date:
      return {0.05, 0.0005, 0.04};
    case Role::Gender:
      return {0.01, 0.5, 0.04};
    case Role::Address:
      return {0.15, 0.0001, 0.8};
    case Role::Place:
      return {0.1, 0.1, 0.85};
    case Role::Postcode:
      return {0.12, 0.005, 0.85};
    case Role::Phone:
      return {0.2, 0.00001, 0.4};
    case Role::Email:
      return {0.2, 0.00001, 0.1};
    case Role::Identifier:
      return {0.002, 0.00001, 0.01};
    default:
      return {0.05, 0.005, 0.5};
  }
}

/// Fills in one level with what the others leave.
LevelRates completed(LevelRates rates, Level rest) {
  rates[rest] = 1 - std::accumulate(rates.begin(), rates.end(), 0.0);
  return rates;
}

}  // namespace

Rates prior_rates(Role role) {
  const auto [differs, collides, shared] = prior_of(role);
  const double weak = std::clamp(differs / 2, 0.001, 0.02);
  const double near = std::min(collides, 0.002);
  const double nickname = role == Role::GivenName ? 0.05 : 0.02;
  constexpr double kRenumbered = 0.004, kInSeries = 0.01;
  // In the order of `Level`.
  const LevelRates match = {0,     nickname, 0.06, weak, 0.015,       0.02,        0.03,
                            0.015, weak,     weak, weak, kRenumbered, kRenumbered, differs};
  const LevelRates chance = {collides,  near / 2, near,  near, near * 4,  near * 2,  near,
                             near / 10, near,     0.005, 0.02, kInSeries, kInSeries, 0};
  return {completed(match, kSame), completed(chance, kDifferent), shared};
}

bool is_personal(Role role) { return prior_of(role).shared < 0.05; }

}  // namespace reconciler::match
