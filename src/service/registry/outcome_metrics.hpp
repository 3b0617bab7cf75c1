#pragma once

#include "reconciler/state/journal.hpp"
#include "reconciler/telemetry/call.hpp"
#include "reconciler/telemetry/metrics.hpp"

namespace reconciler::service {

struct OutcomeMetrics {
  telemetry::Counter merges{"reconciler_merges_total", "Groups merged"};
  telemetry::Counter late{"reconciler_late_links_total", "Retired IRIs cleared again"};
  telemetry::Counter undos{"reconciler_undos_total", "Merges undone"};
  telemetry::Counter holds{"reconciler_holds_total", "Times a group was held"};
  telemetry::Counter failures{"reconciler_failures_total", "Groups that failed"};
  telemetry::Counter repairs{"reconciler_repairs_total", "Groups repaired after a late update"};
  telemetry::Gauge pending{"reconciler_pending_merges", "Groups that are partly written"};

  void count(const state::Entry& entry) const {
    using state::Kind, state::Status;
    if (entry.status == Status::Held && !telemetry::is_call_discreet()) holds.add();
    if (entry.status == Status::Failed || entry.status == Status::Incomplete) failures.add();
    if (entry.status != Status::Done) return;
    (entry.kind == Kind::Merge ? merges : entry.kind == Kind::Undo ? undos : late).add();
  }
};

inline const OutcomeMetrics& outcome_metrics() {
  static const OutcomeMetrics kMetrics;
  return kMetrics;
}

}  // namespace reconciler::service
