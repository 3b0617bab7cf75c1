#pragma once

#include "reconciler/http/router.hpp"
#include "reconciler/service/registry/registry.hpp"
#include "reconciler/service/view/single_view.hpp"

namespace reconciler::http {

/// /sources, /masters, /decisions, /lookup, /sweep, /export and /single-view.
void add_single_view_routes(Router& router, service::view::SingleView& single);
/// /look-alikes.
void add_lookalike_routes(Router& router, service::Registry& registry);

}  // namespace reconciler::http
