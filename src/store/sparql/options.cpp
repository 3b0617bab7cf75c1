#include "reconciler/base/error.hpp"
#include "reconciler/store/sparql_store.hpp"

namespace reconciler::store {
namespace {

bool is_web_address(std::string_view url) {
  return url.starts_with("http://") || url.starts_with("https://");
}

std::string read_url(const config::Section& section, const config::Key& key) {
  std::string url = section.text(key).value_or("");
  if (!url.empty() && !is_web_address(url))
    section.fail(key, "must start with http:// or https://");
  return url;
}

}  // namespace

SparqlOptions read_sparql_options(const config::Section& section, const std::string& endpoint) {
  if (!endpoint.empty() && !is_web_address(endpoint)) {
    throw Error(Fault::WrongCall, "--endpoint must start with http:// or https://");
  }
  SparqlOptions options;
  options.endpoint = read_url(section, {"endpoint", "MU_SPARQL_ENDPOINT"});
  options.update_endpoint = read_url(section, {"update_endpoint", "MU_SPARQL_UPDATEPOINT"});
  if (!endpoint.empty()) {
    // Or one store's persons would be written into another.
    if (!options.update_endpoint.empty() && !options.endpoint.empty() &&
        options.endpoint != endpoint) {
      throw Error(
          Fault::WrongCall,
          "--endpoint replaces the store that store.update_endpoint (MU_SPARQL_UPDATEPOINT) was "
          "set for. Unset that, or name the new store in store.endpoint (MU_SPARQL_ENDPOINT)");
    }
    options.endpoint = endpoint;
  }
  if (options.endpoint.empty() && !options.update_endpoint.empty()) {
    section.fail("update_endpoint", "needs an endpoint too");
  }
  options.user = section.text("user").value_or("");
  options.password = section.text("password").value_or("");
  options.ca_file = section.file("ca_file").value_or("");
  options.timeout =
      std::chrono::seconds(section.integer({"timeout", "MU_SPARQL_TIMEOUT"}, 1, 86'400)
                               .value_or(options.timeout.count()));
  options.attempts = section.integer("attempts", 1, 10).value_or(options.attempts);
  options.connections = section.integer("connections", 1, 16).value_or(options.connections);
  section.reject_unread();
  return options;
}

}  // namespace reconciler::store
