#pragma once

#include "reconciler/http/router.hpp"
#include "reconciler/service/tables/table_service.hpp"

namespace reconciler::http {

/// Adds `POST /api/v0/dedupe` and its download links. `tables` is kept by reference.
void add_table_routes(Router& router, service::TableService& tables);

}  // namespace reconciler::http
