#pragma once

#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "reconciler/http/router.hpp"

namespace reconciler::http {

/// By name. A check throws an `Error` when its part cannot take work.
using ReadyChecks = std::map<std::string, std::function<void()>>;

/// Adds /health, /ready, /metrics, /openapi.json, /me and the page's files. `checks` is kept by
/// reference.
void add_operations(Router& router, const ReadyChecks& checks);

/// The fragments in src/http/openapi as one document. Each operation gets its security from its
/// route, and the common error answers.
nlohmann::json openapi_document(const Router& router);

}  // namespace reconciler::http
