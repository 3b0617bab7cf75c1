#pragma once

#include "reconciler/cron/schedule.hpp"
#include "reconciler/http/operations.hpp"
#include "reconciler/http/options.hpp"
#include "reconciler/http/sign_in.hpp"
#include "reconciler/service/reconcile/reconcile.hpp"
#include "reconciler/service/registry/delta_worker.hpp"
#include "reconciler/service/tables/table_service.hpp"
#include "reconciler/service/view/single_view.hpp"
#include "stores.hpp"

namespace reconciler::cli {

/// The flags of `serve` that choose the store. Empty when not given.
struct StoreFlags {
  std::string endpoint;
  std::vector<std::string> load;
};

/// Read before anything is written, so that a wrong setting anywhere leaves no trace.
struct HostSettings {
  HostSettings(const config::Section& settings, const StoreFlags& flags,
               http::ServerOptions options);

  http::ServerOptions server;
  store::SparqlOptions sparql;
  std::vector<std::string> load;
  service::RegistryOptions registry;
  service::TableSettings tables;
  match::Settings matching;
  service::reconcile::Settings reconcile;
};

/// All that `serve` runs. It must outlive every request.
struct Host {
  /// Adds the routes and starts the jobs. The data folder must exist and be this process's alone.
  Host(const HostSettings& settings, http::Router& router);
  ~Host() { stop(); }

  /// Call it once no new request is taken. It releases those that wait for a job or a delta.
  void stop();

  http::SignInLink sign_in;
  std::unique_ptr<store::QuadStore> store;
  service::Workspace work;
  service::Registry registry;
  service::DeltaWorker deltas{registry};
  service::TableService tables;
  service::view::SingleView view;
  http::ReadyChecks checks;
  std::optional<cron::Schedule> schedule;
};

}  // namespace reconciler::cli
