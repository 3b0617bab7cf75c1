#include "client.hpp"

#include <spdlog/spdlog.h>

#include <cctype>
#include <charconv>
#include <thread>

#include "reconciler/base/error.hpp"
#include "reconciler/base/parallel.hpp"
#include "reconciler/telemetry/call.hpp"
#include "reconciler/telemetry/metrics.hpp"

namespace reconciler::store {
namespace {

constexpr std::chrono::milliseconds kFirstPause{25};
constexpr std::chrono::milliseconds kLongestPause{5000};
constexpr std::string_view kProbeQuery = "SELECT ?one WHERE { BIND(1 AS ?one) }";
constexpr std::string_view kProbeUpdate =
    "DELETE DATA { GRAPH <urn:x-reconciler:probe> { <urn:x-reconciler:probe> "
    "<urn:x-reconciler:probe> <urn:x-reconciler:probe> . } }";

bool succeeded(const Reply& reply) { return reply.status / 100 == 2 && !reply.partial; }

bool may_pass(const Reply& reply) {
  return reply.status < 300 || reply.status >= 500 || reply.status == 408 || reply.status == 409 ||
         reply.status == 429;
}

/// Virtuoso's code for an error, such as "SR186": the one part of its message that is safe to log.
std::string_view error_code(std::string_view body) {
  const size_t label =
      body.starts_with("Virtuoso ") ? body.substr(0, 30).find("Error ") : body.npos;
  const std::string_view code = label == body.npos ? "" : body.substr(label + 6, 6);
  return code.size() == 6 && code.back() == ':' && std::isdigit(code[4]) != 0 ? code.substr(0, 5)
                                                                              : "";
}

/// The N of "Error D1CTX: Hash dictionary is full, exceeded N entries", or 0.
size_t quad_limit_in(std::string_view body) {
  constexpr std::string_view kLead = "D1CTX: Hash dictionary is full, exceeded ";
  const size_t start = body.substr(0, 100).find(kLead);
  size_t limit = 0;
  if (start != body.npos) std::from_chars(&body[start] + kLead.size(), body.end(), limit);
  return limit;
}

std::string describe(const Reply& reply) {
  if (reply.status == 0) return reply.problem;
  if (reply.partial) return "it ran out of time and sent a partial result";
  if (reply.status / 100 == 2) return "its answer is not whole SPARQL results in JSON or XML";
  const std::string_view code = error_code(reply.body);
  const bool denied =
      reply.status == 401 || reply.status == 403 || code == "SR186" || code == "SR619";
  return fmt::format("HTTP {}{}{}{}", reply.status, code.empty() ? "" : ", error ", code,
                     denied ? " (check the credentials and the right to update)" : "");
}

}  // namespace

Rows SparqlClient::select(const std::string& query, const Variables& variables) {
  std::optional<Rows> rows;
  send(Verb::Query, query, [&](Reply& reply) {
    rows = parse_results(reply.body, reply.content_type, variables);
    return rows.has_value();
  });
  return std::move(*rows);
}

void SparqlClient::update(const std::string& text) {
  send(Verb::Update, text, [](const Reply&) { return true; });
}

void SparqlClient::ping() { select(std::string(kProbeQuery), {"one"}); }

void SparqlClient::in_parallel(size_t count, const std::function<void(size_t)>& request) const {
  parallel_for(count, telemetry::for_this_call(request), options_.connections);
}

void SparqlClient::send(Verb verb, const std::string& text,
                        const std::function<bool(Reply&)>& accept) {
  auto pause = kFirstPause;
  for (int attempt = 1;; ++attempt) {
    Reply reply = post(verb, text);
    if (succeeded(reply) && accept(reply)) return;
    if (const size_t limit = quad_limit_in(reply.body); limit > 1) {
      most_quads_per_request = std::min(most_quads_per_request.load(), limit - 1);
      fail(verb, reply);
    }
    // A timeout has cost enough already; whoever can wait longer will call again.
    if (attempt == options_.attempts || reply.timed_out || !may_pass(reply)) fail(verb, reply);
    spdlog::debug("Repeating a request to the store: {}", describe(reply));
    std::this_thread::sleep_for(pause);
    pause = std::min(pause * 4, kLongestPause);
  }
}

void SparqlClient::fail(Verb verb, const Reply& reply) {
  const auto answers_probe = [&] {
    Reply probe = post(verb, verb == Verb::Query ? kProbeQuery : kProbeUpdate);
    return succeeded(probe) &&
           (verb == Verb::Update || parse_results(probe.body, probe.content_type, {"one"}));
  };
  const std::string url = public_part(url_for(verb));
  const std::string_view request = verb == Verb::Query ? "query" : "update";
  if (reply.status == 0) {
    throw Error(Fault::Unavailable, "Cannot reach the store at {}: {}", url, describe(reply));
  }
  if (answers_probe()) {
    throw Error(Fault::Store, "The store at {} refused this {}: {}", url, request, describe(reply));
  }
  throw Error(Fault::Unavailable, "The store at {} takes no {}: {}", url, request, describe(reply));
}

Reply SparqlClient::post(Verb verb, std::string_view text) {
  static const std::string kHelp = "Time that the store took to answer";
  static const telemetry::Latency kQueries("reconciler_store_seconds", kHelp, {{"kind", "query"}});
  static const telemetry::Latency kUpdates("reconciler_store_seconds", kHelp, {{"kind", "update"}});
  std::unique_lock lock(mutex_);
  // Updates come from one batch at a time, which everybody waits for, so only queries give way.
  if (verb == Verb::Query) request_ended_.wait(lock, [&] { return requests_ < connections(); });
  if (idle_.empty()) idle_.emplace_back(options_);
  Connection connection = std::move(idle_.back());
  idle_.pop_back();
  ++requests_;
  lock.unlock();
  const auto give_back = [&](Connection* used) {
    lock.lock();
    idle_.push_back(std::move(*used));
    --requests_;
    request_ended_.notify_all();
  };
  const std::unique_ptr<Connection, decltype(give_back)> borrowed(&connection, give_back);

  const std::string_view field = verb == Verb::Query ? "query" : "update";
  const auto start = std::chrono::steady_clock::now();
  Reply reply = connection.post(url_for(verb), field, text);
  (verb == Verb::Query ? kQueries : kUpdates).observe_since(start);
  spdlog::debug("Store {} of {} bytes: HTTP {}, {} bytes, {} ms", field, text.size(), reply.status,
                reply.body.size(),
                (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1));
  return reply;
}

const std::string& SparqlClient::url_for(Verb verb) const {
  const bool separate = verb == Verb::Update && !options_.update_endpoint.empty();
  return separate ? options_.update_endpoint : options_.endpoint;
}

}  // namespace reconciler::store
