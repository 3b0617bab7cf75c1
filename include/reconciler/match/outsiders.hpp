#pragma once

#include "reconciler/match/model.hpp"

namespace reconciler::match {

/// The model for a record that comes from elsewhere to be found among those it was learned from.
/// That they hold no duplicates says nothing against its being one of them.
Model for_outsiders(const Model& model);

}  // namespace reconciler::match
