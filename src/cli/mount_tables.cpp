#include "host.hpp"
#include "reconciler/http/options.hpp"
#include "reconciler/http/table_routes.hpp"

namespace reconciler::cli {

void mount_tables(Host& host) {
  const auto server = http::ServerOptions::read(host.settings().section("server"));
  const auto settings = service::TableSettings::read(host.settings(), server.public_url);
  host.on_start([&host, settings] {
    auto& tables = host.make<service::TableService>(host.data_folder(), settings);
    http::add_table_routes(host.router(), tables);
  });
}

}  // namespace reconciler::cli
