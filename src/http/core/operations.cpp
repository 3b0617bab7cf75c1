#include "reconciler/http/operations.hpp"

#include <mutex>
#include <nlohmann/json.hpp>

#include "ascii.hpp"
#include "embedded.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/telemetry/metrics.hpp"

namespace reconciler::http {
namespace {

Response readiness(const ReadyChecks& checks, bool with_reasons) {
  auto passed = nlohmann::json::array();
  std::vector<std::string> failures;
  for (const auto& [name, check] : checks) {
    try {
      check();
      passed.push_back(name);
    } catch (const Error& error) {
      failures.push_back(with_reasons ? name + ": " + error.what() : name);
    }
  }
  if (!failures.empty()) {
    return Response::error(503, fmt::format("Not ready: {}", fmt::join(failures, "; ")));
  }
  return Response::json(nlohmann::json{{"status", "ready"}, {"checks", passed}});
}

std::string page_file_type(const std::filesystem::path& name) {
  static const std::map<std::string, std::string> types = {
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".svg", "image/svg+xml"}};
  const auto found = types.find(name.extension());
  return found == types.end() ? "application/octet-stream" : found->second;
}

void add_page_files(Router& router) {
  for (const auto& [name, bytes] : page_files()) {
    router.add({.method = "GET",
                .path = name == "index.html" ? "/" : "/" + std::string(name),
                .access = Access::Always,
                .any_parameters = true,
                .in_openapi = false},
               [file = Response::text(std::string(bytes), page_file_type(name))](const Request&) {
                 return file;
               });
  }
}

/// Two fragments that define the same thing differently would overwrite each other unnoticed.
void merge_fragment(nlohmann::json& into, const nlohmann::json& part, const std::string& place) {
  if (into.is_object() && part.is_object()) {
    for (const auto& [key, value] : part.items()) {
      merge_fragment(into[key], value, fmt::format("{} {}", place, key));
    }
  } else if (into.is_null() || into == part) {
    into = part;
  } else {
    throw Error(Fault::System, "OpenAPI fragments disagree at {}", place);
  }
}

nlohmann::json security_of_route(const Route& route) {
  const nlohmann::json token = {{"token", nlohmann::json::array()}};
  auto ways = nlohmann::json::array();
  if (route.access == Access::Open) ways.push_back(nlohmann::json::object());
  if (least_role(route)) ways.push_back(token);
  if (route.for_any_origin) ways.push_back({{"tokenInUrl", nlohmann::json::array()}});
  return ways;
}

}  // namespace

nlohmann::json openapi_document(const Router& router) {
  nlohmann::json document = {{"info", {{"version", RECONCILER_VERSION}}},
                             {"security", security_of_route({})}};
  for (const auto& [name, bytes] : openapi_fragments()) {
    merge_fragment(document, nlohmann::json::parse(bytes), std::string(name));
  }
  for (const auto& entry : router.entries()) {
    const auto place =
        nlohmann::json::json_pointer("/paths") / entry.route.path / ascii_lower(entry.route.method);
    if (!document.contains(place)) continue;
    auto& operation = document[place];
    operation["security"] = security_of_route(entry.route);
    if (const auto role = least_role(entry.route)) operation["x-role"] = kRoles(*role);
    for (const char* statuses : {"4XX", "5XX"}) {
      operation["responses"].emplace(statuses,
                                     nlohmann::json{{"$ref", "#/components/responses/Error"}});
    }
  }
  return document;
}

void add_operations(Router& router, const ReadyChecks& checks) {
  const auto add = [&](const char* path, Access access, Handler handler) {
    router.add({.method = "GET", .path = path, .access = access, .any_parameters = true},
               std::move(handler));
  };
  add("/health", Access::Always, [](const Request&) {
    return Response::json(nlohmann::json{{"status", "ok"}});
  });
  add("/ready", Access::Open,
      [&checks](const Request& request) { return readiness(checks, request.authorised); });
  add("/metrics", Access::Open, [](const Request&) {
    return Response::text(telemetry::metrics_text(), "text/plain; version=0.0.4; charset=utf-8");
  });
  add("/openapi.json", Access::Open, [&router](const Request& request) {
    // One at a time, since anyone may ask and the tree takes megabytes.
    static std::mutex building;
    const std::lock_guard lock(building);
    nlohmann::json document = openapi_document(router);
    if (!request.path_prefix.empty()) document["servers"][0]["url"] = request.path_prefix;
    return Response::json(document);
  });
  add("/me", Access::Viewer, [](const Request& request) {
    return Response::json(
        nlohmann::json{{"name", request.caller.name}, {"role", kRoles(request.caller.role)}});
  });
  add_page_files(router);
}

}  // namespace reconciler::http
