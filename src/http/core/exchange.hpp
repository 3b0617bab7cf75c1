#pragma once

#include <chrono>
#include <optional>

#include "body.hpp"
#include "gate.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::http {

/// What all requests share.
struct Site {
  Site(const Router& routes, const ServerOptions& server_options);

  const Router& router;
  ServerOptions options;
  Gate gate;
  std::filesystem::path uploads;
  // Apart, so that callers without a token cannot crowd out the others.
  MemoryBudget open_bodies;
  MemoryBudget guarded_bodies;
};

/// One request on its way through routing, access, limits and its handler. It is counted and
/// logged when it ends, by its route's pattern alone.
class Exchange {
 public:
  /// Feeds the body to a sink as it arrives, or throws.
  using BodySource = std::function<void(const Sink&)>;

  /// `request` has its method and headers; `target` is its path and query as they were sent.
  Exchange(Site& site, Request request, std::string target, std::string peer);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  /// Turns every failure into an answer. The body is read only for a request that is admitted.
  Response answer(size_t declared_length, const BodySource& source);
  /// Counts the exception in flight, which broke the answer off, in place of its status.
  void note_broken_answer() { status_ = current_failure().status(); }

 private:
  Response handle(size_t declared_length, const BodySource& source);
  Router::Match find_route(std::string_view path) const;
  std::string base_url() const;
  std::string route_name() const;
  /// The exception in flight, as a status and a detail. Logs what may be logged.
  Refusal current_failure() const;

  Site& site_;
  Request request_;
  std::string target_;
  std::string peer_;
  telemetry::CallScope call_;
  std::optional<telemetry::CallScope> call_with_actor_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Route* route_ = nullptr;
  std::optional<Body> body_;
  int status_ = 500;
};

/// Counts an answer in the metrics.
void count_answer(const Route* route, int status);

}  // namespace reconciler::http
