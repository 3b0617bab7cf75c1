#pragma once

#include <memory>
#include <string>

#include "reconciler/store/sparql_store.hpp"

namespace reconciler::store {

struct Reply {
  long status = 0;      ///< 0 if no whole reply came.
  std::string problem;  ///< Why not.
  bool timed_out = false;
  std::string content_type;
  std::string body;
  bool partial = false;  ///< Virtuoso says that it ran out of time and sends what it had.
};

/// One kept-alive HTTP connection to the store. For one thread at a time.
class Connection {
 public:
  explicit Connection(const SparqlOptions& options);

  /// Posts a form with one field, as the stack's proxies demand.
  Reply post(const std::string& url, std::string_view field, std::string_view text);

 private:
  std::unique_ptr<void, void (*)(void*)> curl_;
  int socket_ = -1;
};

/// The URL without its credentials and query, for messages.
std::string public_part(const std::string& url);

}  // namespace reconciler::store
