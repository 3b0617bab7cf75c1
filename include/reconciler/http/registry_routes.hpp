#pragma once

#include "reconciler/http/router.hpp"
#include "reconciler/service/registry/delta_worker.hpp"
#include "reconciler/store/embedded_store.hpp"

namespace reconciler::http {

/// /delta, /queue, /reconciliate and /report.
void add_merge_routes(Router& router, service::Registry& registry, service::DeltaWorker& deltas);
/// Named merges, /inspections and /profiles.
void add_named_routes(Router& router, service::Registry& registry);
/// /jobs.
void add_job_routes(Router& router, service::Registry& registry);
/// /merges, /resolve, /history and /activity.
void add_audit_routes(Router& router, service::Registry& registry);
/// /reviews.
void add_review_routes(Router& router, service::Reviews& reviews, const merge::Profiles& profiles);
/// /store and /data. Without an embedded store, /data only says so.
void add_data_routes(Router& router, service::Registry& registry, service::DeltaWorker& deltas,
                     store::EmbeddedStore* embedded);

}  // namespace reconciler::http
