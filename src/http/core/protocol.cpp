#include "protocol.hpp"

#include "answer_writer.hpp"
#include "request_reader.hpp"

namespace reconciler::http {

bool serve_request(Site& site, Connection& connection) {
  RequestReader reader(connection);
  Head head;
  try {
    head = reader.read_head();
  } catch (const Refusal& refusal) {
    refuse_request(connection, refusal);
    return false;
  }
  AnswerWriter::Terms terms{.speaks_chunks = head.speaks_chunks,
                            .is_head_only = head.request.method == "HEAD"};
  Exchange exchange(site, std::move(head.request), std::move(head.target), connection.peer());
  Response response =
      exchange.answer(head.declared_length, [&](const Sink& sink) { reader.read_body(sink); });

  // What is left of a body must never be read as a request.
  if (head.keeps_alive && reader.has_read_everything()) {
    terms.keep_alive = std::chrono::floor<std::chrono::seconds>(site.options.client_timeout);
  }
  try {
    AnswerWriter(connection, terms).write(std::move(response));
  } catch (...) {
    exchange.note_broken_answer();
    // Without chunks, only this tells a broken answer from a whole one.
    if (!head.speaks_chunks) connection.reset();
    return false;
  }
  return terms.keep_alive.has_value();
}

void refuse_request(Connection& connection, const Refusal& refusal) {
  count_answer(nullptr, refusal.status());
  try {
    AnswerWriter(connection, {}).write(Response::error(refusal.status(), refusal.what()));
  } catch (const Refusal&) {
    connection.reset();
  }
}

}  // namespace reconciler::http
