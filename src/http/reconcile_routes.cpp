#include "reconciler/base/percent.hpp"
#include "reconciler/http/search_routes.hpp"
#include "registry/common.hpp"

namespace reconciler::http {
namespace {

namespace reconcile = service::reconcile;

constexpr BodyRule kQueriesBody = {.limit = 4 * kMiB, .growth = kJsonTreeGrowth};

/// One of the two services.
struct Endpoint {
  std::string path;
  std::vector<std::string> parameters;  ///< Of all its routes.
  std::function<reconcile::Opened(const Request&)> open;
  /// The parts of the manifest that tell it from the other.
  std::function<OrderedJson(const Request&)> introduce;
};

/// OpenRefine puts "?" before its parameters even if the URL has a query, which here ends in "&".
Request without_second_mark(Request request) {
  for (const auto& [name, value] : std::map(request.query)) {
    if (name.starts_with('?')) request.query.emplace(name.substr(1), value);
  }
  return request;
}

OrderedJson manifest_of(const Endpoint& endpoint, const Request& request) {
  // Clients send no header, so each link repeats what the manifest was asked with.
  std::string query;
  for (const char* name : {"token", "profile"}) {
    if (const auto value = request.text(name))
      query += fmt::format("{}={}&", name, percent_encode(*value));
  }
  const std::string url = request.base_url + endpoint.path;
  const auto service_at = [&](const std::string& path) -> OrderedJson {
    return {{"service_url", url}, {"service_path", query.empty() ? path : path + '?' + query}};
  };
  OrderedJson manifest = endpoint.introduce(request);
  manifest.update(
      {{"versions", OrderedJson::array({"0.2"})},
       {"serviceVersion", RECONCILER_VERSION},
       {"batchSize", reconcile::kLargestBatch},
       {"authentication", {{"type", "apiKey"}, {"in", "query"}, {"name", "token"}}},
       {"preview",
        {{"url", url + "/preview?" + query + "id={{id}}"}, {"width", 400}, {"height", 200}}},
       {"suggest",
        {{"entity", service_at("/suggest/entity")}, {"property", service_at("/suggest/property")}}},
       {"extend", {{"propose_properties", service_at("/properties")}}}});
  return manifest;
}

nlohmann::json json_in(const std::string& name, std::string_view text) {
  try {
    return Request{.body = text}.json();
  } catch (const Error& error) {
    throw Error(error.fault(), "In {}: {}", name, error.what());
  }
}

Response answer_at_root(const Endpoint& endpoint, const Request& request) {
  auto fields = parse_query(request.body);
  fields.insert(request.query.begin(), request.query.end());
  for (const auto& [name, answer] :
       {std::pair("queries", &reconcile::answer_queries), {"extend", &reconcile::extend}}) {
    if (!fields.contains(name)) continue;
    const nlohmann::json asked = json_in(name, fields[name]);
    return Response::json(answer(*endpoint.open(request), asked));
  }
  if (request.method == "POST") {
    throw Error(Fault::BadInput, "The body must be a form with the field queries or extend");
  }
  return Response::json(manifest_of(endpoint, request));
}

Response show_preview(const Endpoint& endpoint, const Request& request) {
  // A caller who is known by their address or a proxy could be framed by any site.
  const char* framers = request.text("token") ? "*" : "'self'";
  return Response::text(
             reconcile::preview(*endpoint.open(request), request.text("id").value_or("")),
             "text/html; charset=utf-8")
      .with_header("Content-Security-Policy",
                   fmt::format("default-src 'none'; style-src 'unsafe-inline'; frame-ancestors {}",
                               framers));
}

Response allow_other_origins(const Request& /*request*/) {
  return Response::empty()
      .with_header("Access-Control-Allow-Methods", "GET, POST")
      .with_header("Access-Control-Allow-Headers", "Authorization, Content-Type")
      .with_header("Access-Control-Max-Age", "7200");
}

void add_endpoint(Router& router, const Endpoint& endpoint) {
  using Answer = std::function<Response(const Endpoint&, const Request&)>;
  const auto add = [&](const char* method, const char* below, std::vector<std::string> parameters,
                       const Answer& answer) {
    parameters.insert(parameters.end(), endpoint.parameters.begin(), endpoint.parameters.end());
    // Clients add parameters of their own, such as `lang` and `spell`.
    Route route{.method = method,
                .path = endpoint.path + below,
                .access = Access::Viewer,
                .parameters = std::move(parameters),
                .any_parameters = true,
                .body = kQueriesBody,
                .for_any_origin = true};
    router.add(route, [endpoint, answer](const Request& request) {
      return answer(endpoint, without_second_mark(request));
    });
    if (route.method == "POST") return;
    router.add({.method = "OPTIONS",
                .path = route.path,
                .access = Access::Always,
                .any_parameters = true,
                .body = {.limit = 0},
                .in_openapi = false,
                .for_any_origin = true},
               allow_other_origins);
  };
  const auto suggesting = [](auto suggest) {
    return [suggest](const Endpoint& it, const Request& request) {
      return Response::json(suggest(*it.open(request), request.text("prefix").value_or(""),
                                    request.integer("cursor", 0, INT32_MAX).value_or(0)));
    };
  };
  add("GET", "", {"queries", "extend"}, answer_at_root);
  add("POST", "", {}, answer_at_root);
  add("GET", "/preview", {"id"}, show_preview);
  add("GET", "/suggest/entity", {"prefix", "cursor"}, suggesting(reconcile::suggest_entities));
  add("GET", "/suggest/property", {"prefix", "cursor"}, suggesting(reconcile::suggest_properties));
  add("GET", "/properties", {"type", "limit"}, [](const Endpoint& it, const Request& request) {
    const auto limit = request.integer("limit", 0, INT32_MAX);
    OrderedJson proposal =
        reconcile::propose_properties(*it.open(request), limit.value_or(INT32_MAX));
    if (limit) proposal["limit"] = *limit;
    return Response::json(proposal);
  });
}

}  // namespace

void add_reconcile_routes(Router& router, service::Registry& registry,
                          service::view::SingleView& view, const reconcile::Settings& settings) {
  const auto open_masters = [&view, settings](const Request&) {
    return reconcile::open_masters(view, settings);
  };
  const auto introduce_masters = [](const Request& request) -> OrderedJson {
    return {{"name", "reconciler: masters"},
            {"identifierSpace", request.base_url + "/masters/"},
            {"schemaSpace", "https://schema.org/Thing"},
            {"defaultTypes", OrderedJson::array({reconcile::type_of_masters()})},
            {"view", {{"url", request.base_url + "/#/masters/{{id}}"}}}};
  };
  add_endpoint(router, {"/reconcile/masters", {}, open_masters, introduce_masters});

  const auto open_persons = [&registry, &view, settings](const Request& request) {
    return reconcile::open_persons(registry, profile_in(registry, request), view.settings,
                                   settings);
  };
  const auto introduce_persons = [&registry, &view](const Request& request) -> OrderedJson {
    const merge::Profile& profile = profile_in(registry, request);
    reconcile::prepare_persons(registry, profile, view.settings);
    return {{"name", "reconciler: " + (profile.name.empty() ? "persons" : profile.name)},
            {"identifierSpace", request.base_url + "/resolve?iri="},
            {"schemaSpace", profile.type.name()},
            {"defaultTypes", OrderedJson::array({reconcile::type_of_persons(profile)})},
            {"view", {{"url", request.base_url + "/#/search/{{id}}"}}}};
  };
  add_endpoint(router, {"/reconcile/persons", {"profile"}, open_persons, introduce_persons});
}

}  // namespace reconciler::http
