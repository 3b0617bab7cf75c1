#include "host.hpp"

#include "reconciler/http/options.hpp"
#include "reconciler/http/sign_in.hpp"

namespace reconciler::cli {

Host::Host(config::Section settings, StoreFlags flags, std::filesystem::path data_folder)
    : settings_(std::move(settings)),
      flags_(std::move(flags)),
      data_folder_(std::move(data_folder)) {}

Host::~Host() {
  stop();
  while (!objects_.empty()) objects_.pop_back();
}

void Host::mount() {
  http::add_operations(router_, checks_);
  auto server = http::ServerOptions::read(settings_.section("server"));
  server.data = data_folder_;
  on_start([this, server] { make<http::SignInLink>(router_, http::access_token(server)); });
  mount_registry(*this);
  mount_tables(*this);
  mount_single_view(*this);
}

void Host::start() {
  // A hook may add another, which then runs after those that are there.
  while (!start_hooks_.empty()) {
    for (const auto& hook : std::exchange(start_hooks_, {})) hook();
  }
}

void Host::stop() {
  for (; !stop_hooks_.empty(); stop_hooks_.pop_back()) stop_hooks_.back()();
}

}  // namespace reconciler::cli
