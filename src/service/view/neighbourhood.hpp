#pragma once

#include "catalog.hpp"
#include "reconciler/match/matcher.hpp"

namespace reconciler::service::view {

/// Some sources with all that can sway where they belong: their masters' other sources, those that
/// they resemble, and so on. A record that fits two masters is joined to neither, so grouping it
/// beside only one of them would go wrong.
struct Neighbourhood {
  /// The seeds need not be stored.
  Neighbourhood(state::ViewFile& file, const Catalog& catalog, const match::Settings& settings,
                std::vector<state::Source> seeds);

  const Batch batch;
  const Serials serials;  ///< By row.
  /// As the matcher would group them among all sources, under the decisions.
  const match::Clustering clustering;
};

}  // namespace reconciler::service::view
