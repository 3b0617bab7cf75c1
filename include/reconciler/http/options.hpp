#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "reconciler/config/section.hpp"
#include "reconciler/http/caller.hpp"
#include "reconciler/http/network.hpp"

namespace reconciler::http {

/// Three quarters of what the machine, the control group and the process's limits allow.
size_t default_import_memory();

/// A proxy that signs users in, and names them in a header.
struct SingleSignOn {
  std::vector<Network> proxies;
  std::string header;                 ///< In lower case.
  std::optional<Role> role;           ///< Of users who are not in `roles`; nothing refuses them.
  std::map<std::string, Role> roles;  ///< By name, in lower case.
};

/// The `[server]` settings.
struct ServerOptions {
  /// Reads the whole section and refuses unknown keys.
  static ServerOptions read(const config::Section& server);
  /// The path of `public_url`, as in "/reconciler", or nothing.
  std::string path_prefix() const;

  std::string host = "127.0.0.1";
  int port = 8080;  ///< 0 picks a free one.
  std::filesystem::path data = "data";
  std::string token;         ///< The operator's. Empty: one is kept in `data`.
  bool trust_local = false;  ///< Local callers are admins, unless `token` is set.
  SingleSignOn sign_on;
  bool open_routes = true;
  std::string public_url;  ///< Without a slash at its end.
  size_t max_connections = 256;
  size_t body_memory = size_t{256} << 20;          ///< For all bodies on routes that need no token.
  size_t import_memory = default_import_memory();  ///< For all bodies on the others.
  std::chrono::milliseconds client_timeout{10'000};
};

/// The operator's token: that of the settings, else the data folder's, made on first use.
std::string access_token(const ServerOptions& options);

}  // namespace reconciler::http
