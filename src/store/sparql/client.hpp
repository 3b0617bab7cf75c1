#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "connection.hpp"
#include "results.hpp"
#include "updates.hpp"

namespace reconciler::store {

/// Sends requests, with retries, and tells a store that is down from one that refuses a request.
/// Its errors never quote the store, whose messages repeat the query. Safe to share between
/// threads.
class SparqlClient {
 public:
  explicit SparqlClient(SparqlOptions options) : options_(std::move(options)) {}

  /// The rows as the store sends them, which may be cut off.
  Rows select(const std::string& query, const Variables& variables);
  void update(const std::string& text);
  void ping();

  const SparqlOptions& options() const { return options_; }
  size_t connections() const { return options_.connections; }
  /// Runs `request` for each index below `count`, on all connections at once.
  void in_parallel(size_t count, const std::function<void(size_t)>& request) const;

  /// Set once the store has answered the branches of a UNION out of order, as it may.
  std::atomic<bool> reorders_unions = false;
  /// Lowered when the store names a limit: Virtuoso 7.2.16 applies its row cap to updates too.
  std::atomic<size_t> most_quads_per_request = kMostQuadsPerRequest;

 private:
  enum class Verb { Query, Update };

  /// `accept` may find the body of a successful reply unusable.
  void send(Verb verb, const std::string& text, const std::function<bool(Reply&)>& accept);
  Reply post(Verb verb, std::string_view text);
  [[noreturn]] void fail(Verb verb, const Reply& reply);
  const std::string& url_for(Verb verb) const;

  SparqlOptions options_;
  std::mutex mutex_;
  std::condition_variable request_ended_;
  size_t requests_ = 0;
  std::vector<Connection> idle_;
};

}  // namespace reconciler::store
