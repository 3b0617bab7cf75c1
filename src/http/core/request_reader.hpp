#pragma once

#include <memory>

#include "connection.hpp"
#include "reconciler/http/request.hpp"
#include "reconciler/http/response.hpp"

namespace reconciler::http {

/// What a request says before its body.
struct Head {
  Request request;             ///< With its method and headers.
  std::string target;          ///< The path and query, as they were sent.
  size_t declared_length = 0;  ///< 0 for a chunked body.
  bool speaks_chunks = true;   ///< HTTP/1.0 does not.
  bool keeps_alive = false;
};

/// Reads one request as RFC 9112 frames it. Whatever a proxy could read in another way is refused.
/// Every failure is a `Refusal`, after which the connection must be closed.
class RequestReader {
 public:
  explicit RequestReader(Connection& connection);
  ~RequestReader();

  Head read_head();
  /// Feeds the body to `sink` as it arrives, without a copy.
  void read_body(const Sink& sink);
  /// Whether the connection stands at the start of the next request.
  bool has_read_everything() const;

 private:
  class Parser;

  std::string_view await_head();
  void receive_more();

  Connection& connection_;
  std::unique_ptr<Parser> parser_;
  bool awaits_go_ahead_ = false;
};

}  // namespace reconciler::http
