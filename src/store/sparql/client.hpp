#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>

#include "connection.hpp"
#include "pace.hpp"
#include "prefixes.hpp"
#include "results.hpp"

namespace reconciler::store {

/// Sends requests, with retries, and tells a store that is down from one that refuses a request.
/// Its errors never quote the store, whose messages repeat the query. Safe to share between
/// threads.
class SparqlClient {
 public:
  enum class Verb { Query, Update };
  using Clock = std::chrono::steady_clock;

  explicit SparqlClient(SparqlOptions options) : options_(std::move(options)) {}

  // `size` is the number of terms or quads that the request lists, or 0 if it could be no smaller.

  /// The rows as the store sends them, which may be cut off.
  Rows select(const std::string& query, const Variables& variables, size_t size = 0);
  void update(const std::string& text, size_t size);
  void ping();

  const SparqlOptions& options() const { return options_; }
  /// Runs `request` for each index below `count`, on all connections at once.
  void in_parallel(size_t count, const std::function<void(size_t)>& request) const;
  RequestPace& pace(Verb verb) { return verb == Verb::Query ? query_pace_ : update_pace_; }
  /// As far as answers have shown: a stack's proxy sends JSON, although we prefer XML.
  bool is_behind_proxy() const { return is_behind_proxy_; }
  uint64_t unanswered_updates() const { return unanswered_updates_; }
  /// How long the oldest request that is under way has been.
  Clock::duration silence() const;

  /// Set once the store has answered the branches of a UNION out of order, as it may.
  std::atomic<bool> reorders_unions = false;
  /// What its default graph has proved to be. An empty one proves nothing.
  enum class DefaultGraph { Unknown, Own, OfNamedOnes };
  std::atomic<DefaultGraph> default_graph = DefaultGraph::Unknown;
  /// One that is empty beside named graphs tends to stay so, and is only tried again from then on.
  std::atomic<std::chrono::steady_clock::time_point> next_probe{};

 private:
  /// `accept` may find the body of a successful reply unusable.
  void send(Verb verb, std::string_view request, size_t size,
            const std::function<bool(Reply&)>& accept, Format format = Format::Standard);
  Reply post(Verb verb, std::string_view text, Format format = Format::Standard);
  std::optional<Rows> select_in_turtle(const std::string& query, const Variables& variables,
                                       size_t size);
  [[noreturn]] void fail(Verb verb, const Reply& reply);
  const std::string& url_for(Verb verb) const;

  SparqlOptions options_;
  // The largest sizes are within Virtuoso's limits, and the first are harmless to any proxy.
  RequestPace query_pace_{30, 250};
  RequestPace update_pace_{70, 4500};
  Prefixes prefixes_;
  std::atomic<bool> is_virtuoso_ = false;
  std::atomic<bool> is_behind_proxy_ = false;
  std::atomic<int> queries_until_turtle_ = 0;
  std::atomic<uint64_t> unanswered_updates_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable request_ended_;
  std::multiset<Clock::time_point> under_way_;  ///< When each began.
  std::vector<Connection> idle_;
};

}  // namespace reconciler::store
