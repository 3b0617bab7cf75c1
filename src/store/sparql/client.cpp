#include "client.hpp"

#include <spdlog/spdlog.h>

#include <cctype>
#include <charconv>
#include <thread>

#include "reconciler/base/error.hpp"
#include "reconciler/base/parallel.hpp"
#include "reconciler/telemetry/call.hpp"
#include "reconciler/telemetry/metrics.hpp"
#include "virtuoso_turtle.hpp"

namespace reconciler::store {
namespace {

constexpr std::chrono::milliseconds kFirstPause{25};
constexpr std::chrono::milliseconds kLongestPause{5000};
/// A request that fails after this long may have failed for its size.
constexpr std::chrono::seconds kSlowFailure{2};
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

/// Whether the store may have the request, and has not said that it is done with it. An error of a
/// proxy does not stop what it has passed on.
bool may_still_run(const Reply& reply) {
  if (reply.status == 0) return reply.was_sent;
  return (reply.status >= 500 || reply.status == 408) && !reply.body.starts_with("Virtuoso ");
}

/// Whether somebody on the way, or we, gave up waiting for the store.
bool was_given_up(const Reply& reply) {
  return reply.timed_out || reply.status == 504 ||
         (may_still_run(reply) && reply.status != 500 && reply.taken > kSlowFailure);
}

/// A size that would not be refused as too large, or 0 if this is no such refusal.
size_t size_allowed_by(const Reply& reply, size_t size) {
  if (reply.status == 413) return size / 2;
  // Virtuoso 7.2.16 applies its row cap to updates too.
  constexpr std::string_view kLead = "D1CTX: Hash dictionary is full, exceeded ";
  const std::string_view body = reply.body;
  const size_t start = body.substr(0, 100).find(kLead);
  size_t limit = 1;
  if (start != body.npos) std::from_chars(&body[start] + kLead.size(), body.end(), limit);
  return limit - 1;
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

Rows SparqlClient::select(const std::string& query, const Variables& variables, size_t size) {
  std::optional<Rows> rows = select_in_turtle(query, variables, size);
  if (rows) return std::move(*rows);
  send(Verb::Query, query, size, [&](Reply& reply) {
    is_behind_proxy_ = reply.content_type.find("json") != std::string::npos;
    is_virtuoso_ = reply.is_from_virtuoso && !is_behind_proxy_;
    rows = parse_results(reply.body, reply.content_type, variables);
    return rows.has_value();
  });
  return std::move(*rows);
}

std::optional<Rows> SparqlClient::select_in_turtle(const std::string& query,
                                                   const Variables& variables, size_t size) {
  constexpr int kQueriesAfterMiss = 20;  // Data with one number in it has more.
  if (!is_virtuoso_ || size == 0 || (queries_until_turtle_ > 0 && queries_until_turtle_-- > 0))
    return std::nullopt;
  std::optional<Rows> rows;
  const auto read = [&](const Reply& reply) {
    rows = parse_virtuoso_turtle(reply.body, variables);
    return true;
  };
  send(Verb::Query, query, size, read, Format::VirtuosoTurtle);
  if (!rows) queries_until_turtle_ = kQueriesAfterMiss;
  return rows;
}

void SparqlClient::update(const std::string& text, size_t size) {
  send(Verb::Update, text, size, [](const Reply&) { return true; });
}

void SparqlClient::ping() { select(std::string(kProbeQuery), {"one"}); }

void SparqlClient::in_parallel(size_t count, const std::function<void(size_t)>& request) const {
  parallel_for(count, telemetry::for_this_call(request), options_.connections);
}

SparqlClient::Clock::duration SparqlClient::silence() const {
  const std::lock_guard lock(mutex_);
  return under_way_.empty() ? Clock::duration() : Clock::now() - *under_way_.begin();
}

void SparqlClient::send(Verb verb, std::string_view request, size_t size,
                        const std::function<bool(Reply&)>& accept, Format format) {
  const std::string text = is_behind_proxy_ ? prefixes_.shorten(request) : std::string(request);
  auto pause = kFirstPause;
  for (int attempt = 1;; ++attempt) {
    Reply reply = post(verb, text, format);
    if (succeeded(reply) && accept(reply)) {
      if (size > 0) pace(verb).note_answer(size, reply.taken);
      return;
    }
    if (verb == Verb::Update && may_still_run(reply)) ++unanswered_updates_;
    if (const size_t allowed = size_allowed_by(reply, size); allowed > 0) {
      pace(verb).limit_to(allowed);
      fail(verb, reply);
    }
    // The store is still busy with it. Whoever can wait longer will call again, with less.
    if (was_given_up(reply) && size > 0) pace(verb).note_silence(size);
    if (attempt == options_.attempts || was_given_up(reply) || !may_pass(reply)) fail(verb, reply);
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
  if (reply.status == 0 || was_given_up(reply)) {
    throw Error(Fault::Unavailable, "Cannot reach the store at {}: {}", url, describe(reply));
  }
  if (answers_probe()) {
    throw Error(Fault::Store, "The store at {} refused this {}: {}", url, request, describe(reply));
  }
  throw Error(Fault::Unavailable, "The store at {} takes no {}: {}", url, request, describe(reply));
}

Reply SparqlClient::post(Verb verb, std::string_view text, Format format) {
  static const std::string kHelp = "Time that the store took to answer";
  static const telemetry::Latency kQueries("reconciler_store_seconds", kHelp, {{"kind", "query"}});
  static const telemetry::Latency kUpdates("reconciler_store_seconds", kHelp, {{"kind", "update"}});
  std::unique_lock lock(mutex_);
  // Updates come from one batch at a time, which everybody waits for, so only queries give way.
  if (verb == Verb::Query)
    request_ended_.wait(lock, [&] { return under_way_.size() < options_.connections; });
  if (idle_.empty()) idle_.emplace_back(options_);
  Connection connection = std::move(idle_.back());
  idle_.pop_back();
  const auto start = Clock::now();
  const auto under_way = under_way_.insert(start);
  lock.unlock();
  const auto give_back = [&](Connection* used) {
    lock.lock();
    idle_.push_back(std::move(*used));
    under_way_.erase(under_way);
    request_ended_.notify_all();
  };
  const std::unique_ptr<Connection, decltype(give_back)> borrowed(&connection, give_back);

  const std::string_view field = verb == Verb::Query ? "query" : "update";
  Reply reply = connection.post(url_for(verb), field, text, format);
  reply.taken = Clock::now() - start;
  (verb == Verb::Query ? kQueries : kUpdates).observe_since(start);
  spdlog::debug("Store {} of {} bytes: HTTP {}, {} bytes, {} ms", field, text.size(), reply.status,
                reply.body.size(), reply.taken / std::chrono::milliseconds(1));
  return reply;
}

const std::string& SparqlClient::url_for(Verb verb) const {
  const bool separate = verb == Verb::Update && !options_.update_endpoint.empty();
  return separate ? options_.update_endpoint : options_.endpoint;
}

}  // namespace reconciler::store
