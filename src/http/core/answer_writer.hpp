#pragma once

#include "connection.hpp"
#include "reconciler/http/response.hpp"

namespace reconciler::http {

/// Writes one answer, with the headers that every answer has.
class AnswerWriter {
 public:
  struct Terms {
    bool speaks_chunks = true;
    /// How long the connection then waits for another request; nothing if it closes.
    std::optional<std::chrono::seconds> keep_alive;
    bool is_head_only = false;
  };

  AnswerWriter(Connection& connection, Terms terms) : connection_(connection), terms_(terms) {}

  /// Throws what the producer throws, or a `Refusal` once the client has gone.
  void write(Response response);

 private:
  std::string head_of(Response& response) const;
  void stream(const Producer& producer);
  void write_piece(std::string_view bytes);
  void send(std::string_view bytes, bool more_follows = false);

  Connection& connection_;
  Terms terms_;
  bool in_chunks_ = false;
};

}  // namespace reconciler::http
