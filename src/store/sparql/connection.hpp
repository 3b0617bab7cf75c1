#pragma once

#include <map>
#include <memory>
#include <string>

#include "reconciler/store/sparql_store.hpp"

namespace reconciler::store {

struct Reply {
  long status = 0;      ///< 0 if no whole reply came.
  std::string problem;  ///< Why not.
  bool timed_out = false;
  bool was_sent = false;  ///< The store may have got the request, even if no reply came.
  std::chrono::steady_clock::duration taken{};
  std::string content_type;
  bool is_from_virtuoso = false;
  std::string body;
  bool partial = false;  ///< Virtuoso says that it ran out of time and sends what it had.
};

/// What to ask for. The proxies answer JSON regardless.
enum class Format { Standard, VirtuosoTurtle };

/// One kept-alive HTTP connection to the store. For one thread at a time.
class Connection {
 public:
  explicit Connection(const SparqlOptions& options);

  /// Posts a form with one field, as the stack's proxies demand.
  Reply post(const std::string& url, std::string_view field, std::string_view text, Format format);

 private:
  Reply learn_scheme(const std::string& url);
  Reply perform(void* curl);

  std::unique_ptr<void, void (*)(void*)> curl_;
  bool has_user_;
  std::map<std::string, unsigned long> schemes_by_url_;
  int socket_ = -1;
};

/// The URL without its credentials and query, for messages.
std::string public_part(const std::string& url);

}  // namespace reconciler::store
