#include "host.hpp"

#include <spdlog/spdlog.h>

#include "reconciler/base/error.hpp"
#include "reconciler/http/registry_routes.hpp"
#include "reconciler/http/search_routes.hpp"
#include "reconciler/http/single_view_routes.hpp"
#include "reconciler/http/table_routes.hpp"
#include "reconciler/service/registry/lookalikes.hpp"
#include "reconciler/service/registry/sweep.hpp"
#include "reconciler/service/steering.hpp"

namespace reconciler::cli {
namespace {

std::unique_ptr<store::QuadStore> open_loaded_store(const HostSettings& settings) {
  auto store = open_store(settings.sparql, settings.server.data);
  for (const std::string& path : settings.load) {
    const InputFile file(path);
    const bool is_new = dynamic_cast<store::EmbeddedStore&>(*store).load(rdf::document_of(file));
    spdlog::info("{} {}", is_new ? "Loaded" : "Already loaded:", file.name());
  }
  return store;
}

}  // namespace

HostSettings::HostSettings(const config::Section& settings, const StoreFlags& flags,
                           http::ServerOptions options)
    : server(std::move(options)),
      sparql(store::read_sparql_options(settings.section("store"), flags.endpoint)),
      load(flags.load),
      registry(service::RegistryOptions::read(settings)),
      tables(service::TableSettings::read(settings, server.public_url)),
      matching(service::MatchSettings::read(settings).matcher),
      reconcile(service::reconcile::Settings::read(settings)) {
  if (!sparql.endpoint.empty() && !load.empty()) {
    throw Error(Fault::WrongCall, "--load is for the embedded store, but an endpoint is set");
  }
  for (const std::string& path : load) rdf::document_of(InputFile(path));
}

Host::Host(const HostSettings& settings, http::Router& router)
    : sign_in(router, http::access_token(settings.server)),
      store(open_loaded_store(settings)),
      work(settings.server.data, settings.registry.patience, [this] { return store->silence(); }),
      registry(work, *store, settings.registry),
      tables(work.folder, settings.tables),
      view(work, settings.matching),
      checks{{"store", [this] { store->ping(); }},
             {"journal", [this] { work.state.check_writable(); }}} {
  service::define_lookalikes(registry, settings.matching);
  http::add_operations(router, checks);
  http::add_merge_routes(router, registry, deltas);
  http::add_named_routes(router, registry);
  http::add_job_routes(router, registry);
  http::add_audit_routes(router, registry);
  http::add_review_routes(router, work.reviews, registry.options.profiles);
  http::add_data_routes(router, registry, deltas, dynamic_cast<store::EmbeddedStore*>(store.get()));
  http::add_table_routes(router, tables);
  http::add_single_view_routes(router, view);
  http::add_lookalike_routes(router, registry);
  http::add_search_route(router, registry, settings.matching);
  http::add_reconcile_routes(router, registry, view, settings.reconcile);
  if (const auto& pattern = registry.options.schedule) {
    schedule.emplace(*pattern, [this] {
      const telemetry::CallScope call({.actor = "(schedule)"});
      for (const merge::Profile& profile : registry.options.profiles)
        service::submit_sweep(registry, {.profile = profile.name}, "schedule");
    });
  }
  work.jobs.start();
}

void Host::stop() {
  registry.directories.stop();
  work.jobs.stop();
  deltas.stop();
}

}  // namespace reconciler::cli
