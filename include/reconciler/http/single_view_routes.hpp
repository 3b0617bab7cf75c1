#pragma once

#include "reconciler/http/router.hpp"
#include "reconciler/service/single_view/single_view.hpp"

namespace reconciler::http {

/// /sources, /masters, /decisions, /lookup, /sweep, /export and /single-view.
void add_single_view_routes(Router& router, service::view::SingleView& single);

}  // namespace reconciler::http
