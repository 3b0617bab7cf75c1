#pragma once

#include "reconciler/http/single_view_routes.hpp"

namespace reconciler::http {

/// `POST /sources`, `/imports` and `/mapping`.
void add_import_routes(Router& router, service::view::SingleView& single);

}  // namespace reconciler::http
