#include "../../src/cli/host.hpp"

#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "../../src/cli/progress.hpp"
#include "support/scratch.hpp"

namespace reconciler::cli {
namespace {

/// The parameters, as in "query limit", of each operation, as in "GET /jobs".
using Operations = std::map<std::string, std::set<std::string>>;

Operations routed_operations(const http::Router& router) {
  const std::regex placeholder(R"(\{(.+?)\})");
  Operations operations;
  for (const auto& entry : router.entries()) {
    const auto& route = entry.route;
    if (!route.in_openapi) continue;
    auto& parameters = operations[route.method + " " + route.path];
    for (const auto& name : route.parameters) parameters.insert("query " + name);
    for (std::sregex_iterator at(route.path.begin(), route.path.end(), placeholder), end; at != end;
         ++at) {
      parameters.insert("path " + at->str(1));
    }
  }
  return operations;
}

void add_documented_parameters(const nlohmann::json& document, const nlohmann::json& owner,
                               std::set<std::string>& names) {
  for (auto parameter : owner.value("parameters", nlohmann::json::array())) {
    if (parameter.contains("$ref")) {
      const auto place = parameter["$ref"].get<std::string>().substr(1);
      parameter = document.at(nlohmann::json::json_pointer(place));
    }
    const std::string kind = parameter.at("in");
    if (kind != "header") names.insert(kind + " " + parameter.at("name").get<std::string>());
  }
}

Operations documented_operations(const nlohmann::json& document) {
  const std::map<std::string, std::string> methods = {
      {"get", "GET"}, {"post", "POST"}, {"put", "PUT"}, {"patch", "PATCH"}, {"delete", "DELETE"}};
  Operations operations;
  for (const auto& [path, item] : document.at("paths").items()) {
    for (const auto& [key, method] : methods) {
      if (!item.contains(key)) continue;
      auto& parameters = operations[fmt::format("{} {}", method, path)];
      add_documented_parameters(document, item, parameters);
      add_documented_parameters(document, item[key], parameters);
    }
  }
  return operations;
}

TEST(Host, TheOpenApiDocumentAgreesWithEveryRoute) {
  const test::Scratch scratch;
  http::ServerOptions server;
  server.data = scratch.path();
  const HostSettings settings({}, {}, server);
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path())) << "Reading settings may not write";
  http::Router router;
  const Host host(settings, router);
  const auto routed = routed_operations(router);
  EXPECT_TRUE(routed.contains("GET /health"));
  EXPECT_THAT(documented_operations(http::openapi_document(router)), testing::ContainerEq(routed));
}

TEST(ProgressBar, ShowsTheShareAndTheTimeLeft) {
  const std::chrono::seconds elapsed(30);
  EXPECT_EQ(progress_line("Merging", 1, 4, elapsed),
            "Merging [######------------------]  25%  1:30 left");
  EXPECT_EQ(progress_line("Merging", 0, 0, elapsed), "Merging [------------------------]   0%");
}

}  // namespace
}  // namespace reconciler::cli
