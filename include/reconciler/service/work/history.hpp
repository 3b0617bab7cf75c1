#pragma once

#include "reconciler/service/work/workspace.hpp"
#include "reconciler/table/table.hpp"

/// Who did what, in the registry and in the single view.
namespace reconciler::service {

Described describe(const state::Event& event);

inline state::Events find_events(Workspace& work, const state::EventSearch& search) {
  return work.state.history.search(search);
}

/// All that the search finds, whatever its limit, as CSV or else as JSON Lines.
void export_events(Workspace& work, state::EventSearch search, bool as_csv,
                   const table::Sink& sink);

}  // namespace reconciler::service
