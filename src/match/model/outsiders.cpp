#include "reconciler/match/outsiders.hpp"

#include "model/parameters.hpp"

namespace reconciler::match {

Model for_outsiders(const Model& model) {
  // Those who ask expect to find most. This is less, since a wrong match costs more than none.
  constexpr double kOddsOfBeingKnown = 0.2;
  auto parameters = std::make_shared<Parameters>(model.parameters());
  const double least = kOddsOfBeingKnown / static_cast<double>(parameters->records);
  parameters->match_odds = std::max(parameters->match_odds, least / parameters->lone_gain);
  return Model(std::move(parameters));
}

}  // namespace reconciler::match
