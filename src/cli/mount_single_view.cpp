#include "host.hpp"
#include "reconciler/http/single_view_routes.hpp"
#include "reconciler/service/registry/lookalikes.hpp"
#include "reconciler/service/steering.hpp"

namespace reconciler::cli {

void mount_single_view(Host& host) {
  const match::Settings settings = service::MatchSettings::read(host.settings()).matcher;
  host.on_start([&host, settings] {
    auto& registry = host.get<service::Registry>();
    auto& view = host.make<service::view::SingleView>(registry, host.data_folder(), settings);
    http::add_single_view_routes(host.router(), view);
    service::define_lookalikes(registry, settings);
    http::add_lookalike_routes(host.router(), registry);
  });
}

}  // namespace reconciler::cli
