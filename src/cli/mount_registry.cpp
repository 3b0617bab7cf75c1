#include <spdlog/spdlog.h>

#include "host.hpp"
#include "reconciler/cron/schedule.hpp"
#include "reconciler/http/registry_routes.hpp"
#include "reconciler/service/registry/sweep.hpp"
#include "stores.hpp"

namespace reconciler::cli {
namespace {

void load_files(store::EmbeddedStore& store, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    const InputFile file(path);
    const bool is_new = store.load(rdf::document_of(file));
    spdlog::info("{} {}", is_new ? "Loaded" : "Already loaded:", file.name());
  }
}

void start_registry(Host& host, const store::SparqlOptions& sparql,
                    const service::RegistryOptions& options) {
  auto& store = host.keep(open_store(sparql, host.data_folder()));
  auto* embedded = dynamic_cast<store::EmbeddedStore*>(&store);
  if (embedded) load_files(*embedded, host.flags().load);
  auto& registry = host.make<service::Registry>(store, host.data_folder(), options);
  auto& deltas = host.make<service::DeltaWorker>(registry);
  if (options.schedule) {
    host.make<cron::Schedule>(*options.schedule,
                              [&registry] { service::submit_sweep(registry, {}, "schedule"); });
  }

  http::add_merge_routes(host.router(), registry, deltas);
  http::add_job_routes(host.router(), registry);
  http::add_audit_routes(host.router(), registry);
  http::add_review_routes(host.router(), registry);
  http::add_data_routes(host.router(), registry, deltas, embedded);
  host.add_ready_check("store", [&store] { store.ping(); });
  host.add_ready_check("journal", [&registry] { registry.state.check_writable(); });
  host.on_stop([&deltas] { deltas.stop(); });
  // Last of all, once the other features have defined their kinds of job.
  host.on_start([&host, &registry] {
    registry.jobs.start();
    host.on_stop([&registry] { registry.jobs.stop(); });
  });
}

}  // namespace

void mount_registry(Host& host) {
  const auto sparql =
      store::read_sparql_options(host.settings().section("store"), host.flags().endpoint);
  if (!sparql.endpoint.empty() && !host.flags().load.empty()) {
    throw Error(Fault::WrongCall, "--load is for the embedded store, but an endpoint is set");
  }
  for (const std::string& path : host.flags().load) rdf::document_of(InputFile(path));
  const auto options = service::RegistryOptions::read(host.settings());
  host.on_start([&host, sparql, options] { start_registry(host, sparql, options); });
}

}  // namespace reconciler::cli
