#include "answer_writer.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <boost/beast/http/status.hpp>

namespace reconciler::http {
namespace {

constexpr size_t kChunkBytes = 64 << 10;

constexpr auto kSecurityHeaders = std::to_array<std::pair<const char*, const char*>>(
    {{"Cache-Control", "no-store"},
     {"Content-Security-Policy",
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
      "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
      "frame-ancestors 'none'"},
     {"Cross-Origin-Resource-Policy", "same-origin"},
     {"Referrer-Policy", "same-origin"},
     {"X-Content-Type-Options", "nosniff"}});

std::string_view reason_phrase(int status) {
  const auto phrase =
      boost::beast::http::obsolete_reason(boost::beast::http::int_to_status(status));
  return {phrase.data(), phrase.size()};
}

}  // namespace

void AnswerWriter::write(Response response) {
  connection_.begin_answer();
  in_chunks_ = response.producer && !response.produces && terms_.speaks_chunks;
  const std::string head = head_of(response);
  if (terms_.is_head_only || response.status == 204) return send(head);
  if (!response.producer && response.body.size() < kChunkBytes) return send(head + response.body);
  send(head);
  response.producer ? stream(response.producer) : send(response.body);
}

std::string AnswerWriter::head_of(Response& response) const {
  auto& headers = response.headers;
  headers.insert(kSecurityHeaders.begin(), kSecurityHeaders.end());
  headers["Date"] = fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(std::time(nullptr)));
  if (!response.content_type.empty()) headers["Content-Type"] = response.content_type;
  if (response.status == 401) headers["WWW-Authenticate"] = "Bearer";
  if (response.status == 503) headers.emplace("Retry-After", "1");
  if (in_chunks_) {
    headers["Transfer-Encoding"] = "chunked";
  } else if (response.status != 204 && (!response.producer || response.produces)) {
    headers["Content-Length"] = std::to_string(response.produces.value_or(response.body.size()));
  }
  if (terms_.keep_alive) {
    headers["Keep-Alive"] = fmt::format("timeout={}", terms_.keep_alive->count());
  } else {
    headers["Connection"] = "close";
  }

  std::string head =
      fmt::format("HTTP/1.1 {} {}\r\n", response.status, reason_phrase(response.status));
  for (auto& [name, value] : headers) {
    // A value may quote the caller's text, such as a column's name.
    std::ranges::replace_if(
        value, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    head.append(name).append(": ").append(value).append("\r\n");
  }
  return head + "\r\n";
}

/// Gathers small pieces, as each would cost a system call.
void AnswerWriter::stream(const Producer& producer) {
  std::string gathered;
  producer([&](std::string_view piece) {
    const bool is_large = piece.size() >= kChunkBytes;
    if (!is_large) gathered += piece;
    if (!is_large && gathered.size() < kChunkBytes) return;
    write_piece(gathered);
    gathered.clear();
    if (is_large) write_piece(piece);
  });
  write_piece(gathered);
  if (in_chunks_) send("0\r\n\r\n");
}

void AnswerWriter::write_piece(std::string_view bytes) {
  if (!in_chunks_) return send(bytes);
  if (bytes.empty()) return;  // An empty chunk would end the body.
  send(fmt::format("{:x}\r\n", bytes.size()), /*more_follows=*/true);
  send(bytes, /*more_follows=*/true);
  send("\r\n");
}

void AnswerWriter::send(std::string_view bytes, bool more_follows) {
  if (!connection_.write(bytes, more_follows)) throw Refusal(499, "The client has gone");
}

}  // namespace reconciler::http
