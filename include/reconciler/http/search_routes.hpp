#pragma once

#include "reconciler/http/router.hpp"
#include "reconciler/service/reconcile/reconcile.hpp"

namespace reconciler::http {

/// /search.
void add_search_route(Router& router, service::Registry& registry, const match::Settings& matching);
/// /reconcile.
void add_reconcile_routes(Router& router, service::Registry& registry,
                          service::view::SingleView& view,
                          const service::reconcile::Settings& settings);

}  // namespace reconciler::http
