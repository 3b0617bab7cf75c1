#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "reconciler/config/section.hpp"

namespace reconciler::http {

/// The `[server]` settings.
struct ServerOptions {
  /// Reads the whole section and refuses unknown keys.
  static ServerOptions read(const config::Section& server);

  std::string host = "127.0.0.1";
  int port = 8080;  ///< 0 picks a free one.
  std::filesystem::path data = "data";
  std::string token;  ///< Empty: one is kept in `data`, and local callers need none.
  bool open_routes = true;
  std::string public_url;
  size_t max_connections = 256;
  size_t body_memory = size_t{256} << 20;  ///< For the bodies of all requests together.
  std::chrono::milliseconds client_timeout{10'000};
};

/// The token of the settings, else the data folder's, which is made on first use.
std::string access_token(const ServerOptions& options);

}  // namespace reconciler::http
