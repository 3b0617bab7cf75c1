#pragma once

#include "reconciler/match/settings.hpp"
#include "reconciler/service/registry/registry.hpp"

/// Persons in the store who may be the same although they share no valid key. They are only ever
/// suggested, as reviews.
namespace reconciler::service {

/// Call it before the jobs start. Of the settings it uses the nicknames, threshold and rules.
void define_lookalikes(Registry& registry, const match::Settings& settings);

/// Returns the job's id. A dry run only counts.
int64_t submit_lookalikes(Registry& registry, bool dry_run);

}  // namespace reconciler::service
