#pragma once

#include <memory>
#include <string>

#include "reconciler/http/options.hpp"
#include "reconciler/http/router.hpp"

namespace reconciler::http {

/// Serves a router, with one thread for each connection, under docs/access.md and docs/limits.md.
class Server {
 public:
  /// Takes the port. The data folder must exist and be this process's alone.
  Server(const Router& router, const ServerOptions& options);
  /// Stops, and waits for the requests that are under way.
  ~Server();

  /// As in "http://127.0.0.1:8080", with the port that was really taken.
  std::string url() const;
  /// The same, but "localhost" for a server that listens on every address.
  std::string local_url() const;
  void start();
  /// Takes no more requests. Returns at once.
  void stop();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace reconciler::http
