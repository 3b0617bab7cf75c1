#include "protocol.hpp"

#include <httplib.h>

#include "ascii.hpp"
#include "reconciler/base/error.hpp"

namespace reconciler::http {
namespace {

constexpr size_t kMaxHeaderCount = 100;
constexpr size_t kChunkBytes = 64 << 10;

const httplib::Headers& security_headers() {
  static const httplib::Headers headers = {
      {"Cache-Control", "no-store"},
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
       "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
       "frame-ancestors 'none'"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "same-origin"},
      {"X-Content-Type-Options", "nosniff"}};
  return headers;
}

/// The library's own stream bounds neither the length of a line nor the time that it takes.
class BoundedStream : public httplib::Stream {
 public:
  explicit BoundedStream(Connection& connection) : connection_(connection) {}

  ssize_t read(char* into, size_t size) override { return connection_.read(into, size); }
  ssize_t write(const char* bytes, size_t size) override {
    return connection_.write({bytes, size}) ? static_cast<ssize_t>(size) : -1;
  }
  bool is_readable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return connection_.socket(); }

  // Each release of the library asks for some of these.
  // NOLINTBEGIN(modernize-use-override)
  bool is_writable() const { return true; }
  bool wait_readable() const { return true; }
  bool wait_writable() const { return true; }
  time_t duration() const { return 0; }
  // NOLINTEND(modernize-use-override)

 private:
  Connection& connection_;
};

Refusal head_refusal(Connection::Trouble trouble, int library_status) {
  if (trouble == Connection::Trouble::TooSlow) return {408, "The request came too slowly"};
  if (trouble == Connection::Trouble::TooMuch) return {431, "The headers take more than 32 KiB"};
  if (library_status == 414) return {414, "The URL takes more than 8 KiB"};
  return {400, "The request line or a header is malformed, or longer than 8 KiB"};
}

/// One request's passage through the library's callbacks.
class Turn {
 public:
  Turn(Site& site, Connection& connection) : site_(site), connection_(connection) {}

  bool was_answered() const { return answered_; }
  bool may_continue() const { return exchange_ && exchange_->has_read_everything() && !last_; }

  /// Takes the head for ourselves, and leaves the library only what frames the body. It then
  /// applies no ranges, no compression, no multipart parser and no regular expression to a path.
  void take_head(httplib::Request& theirs) {
    Request ours{.method = theirs.method};
    for (const auto& [name, value] : theirs.headers) {
      auto& joined = ours.headers[ascii_lower(name)];
      joined += joined.empty() ? value : ", " + value;
    }
    constexpr size_t kAddedByLibrary = 4;  // REMOTE_ADDR and its kin, which a client can forge.
    too_many_headers_ = theirs.headers.size() > kMaxHeaderCount + kAddedByLibrary;
    awaits_go_ahead_ = ascii_lower(ours.header("expect")) == "100-continue";
    speaks_chunks_ = theirs.version != "HTTP/1.0";
    last_ = !speaks_chunks_ || ascii_lower(ours.header("connection")) == "close";
    exchange_.emplace(site_, std::move(ours), theirs.target, connection_.peer());

    std::erase_if(theirs.headers, [](const auto& header) {
      const auto name = ascii_lower(header.first);
      return name != "content-length" && name != "transfer-encoding";
    });
    theirs.ranges.clear();
    theirs.path = "/";
    if (theirs.method != "HEAD") theirs.method = "POST";
  }

  void answer(httplib::Response& theirs, const httplib::ContentReader* reader) {
    if (!exchange_ || too_many_headers_) {
      last_ = true;
      return send(Response::error(431, "There are more than 100 headers"), theirs);
    }
    send(exchange_->answer([&](const Sink& sink) { read_body(reader, sink); }), theirs);
  }

  /// Words the refusals that the library makes by itself.
  void explain(httplib::Response& theirs) {
    if (exchange_) return;
    const auto refusal = head_refusal(connection_.trouble(), theirs.status);
    count_answer(nullptr, refusal.status());
    send(Response::error(refusal.status(), refusal.what()), theirs);
  }

  void finish_headers(httplib::Response& theirs) {
    answered_ = true;
    theirs.headers.erase("Accept-Ranges");
    if (theirs.status == 204) theirs.headers.erase("Content-Length");
    if (may_continue()) return;
    theirs.headers.erase("Keep-Alive");
    theirs.headers.erase("Connection");
    theirs.set_header("Connection", "close");
  }

 private:
  void read_body(const httplib::ContentReader* reader, const Sink& sink) {
    if (reader == nullptr) throw Refusal(400, "A HEAD request takes no body");
    if (awaits_go_ahead_) connection_.write("HTTP/1.1 100 Continue\r\n\r\n");
    connection_.expect_body();
    const bool whole = exchange_->is_chunked() ? read_chunks(*reader, sink) : read_declared(sink);
    if (connection_.trouble() == Connection::Trouble::TooSlow) {
      throw Refusal(408, "The body came too slowly");
    }
    if (!whole) throw Refusal(400, "The body is cut off, or its chunks are malformed");
  }

  bool read_chunks(const httplib::ContentReader& reader, const Sink& sink) {
    const bool read = reader([&](const char* bytes, size_t size) {
      connection_.expect_body();
      sink({bytes, size});
      return true;
    });
    // The library takes a chunk that is longer than it says for the end of the body.
    return read && connection_.is_after_empty_line();
  }

  // The library would copy the body 4 KiB at a time.
  bool read_declared(const Sink& sink) {
    for (size_t left = exchange_->declared_length(); left > 0;) {
      const std::string_view piece = connection_.read_body(left);
      if (piece.empty()) return false;
      left -= piece.size();
      sink(piece);
    }
    return true;
  }

  void send(Response ours, httplib::Response& theirs) {
    theirs.status = ours.status;
    for (const auto& [name, value] : ours.headers) theirs.set_header(name, value);
    if (!ours.producer || ours.produces == 0) {
      if (!ours.content_type.empty()) theirs.set_header("Content-Type", ours.content_type);
      theirs.body = std::move(ours.body);
      return;
    }
    const auto provider = [this, producer = std::move(ours.producer), sized = !!ours.produces](
                              size_t /*offset*/, httplib::DataSink& sink) {
      const bool whole = pump(producer, [&](std::string_view piece) {
        return speaks_chunks_ && !sized ? write_chunk(piece)
                                        : sink.write(piece.data(), piece.size());
      });
      if (whole && !sized) sink.done();
      return whole;
    };
    if (ours.produces) {
      theirs.set_content_provider(
          *ours.produces, ours.content_type,
          [provider](size_t at, size_t /*length*/, auto& sink) { return provider(at, sink); });
    } else if (speaks_chunks_) {
      theirs.set_chunked_content_provider(ours.content_type, provider);
    } else {
      theirs.set_content_provider(ours.content_type, provider);
    }
  }

  // The library would copy each chunk three times.
  bool write_chunk(std::string_view bytes) {
    return connection_.write(fmt::format("{:x}\r\n", bytes.size()), /*more_follows=*/true) &&
           connection_.write(bytes, /*more_follows=*/true) && connection_.write("\r\n");
  }

  /// Gathers small pieces, as each would cost a system call and an empty one would end the body.
  bool pump(const Producer& producer, const std::function<bool(std::string_view)>& write) {
    std::string gathered;
    const auto flush = [&] {
      const bool sent = gathered.empty() || write(gathered);
      gathered.clear();
      return sent;
    };
    const Sink gather = [&](std::string_view piece) {
      const bool is_large = piece.size() >= kChunkBytes;
      if (!is_large) gathered += piece;
      const bool sent =
          is_large ? flush() && write(piece) : gathered.size() < kChunkBytes || flush();
      if (!sent) throw Refusal(499, "The client has gone");
    };
    const bool whole = exchange_->produce(producer, gather) && flush();
    last_ = last_ || !whole;
    return whole;
  }

  Site& site_;
  Connection& connection_;
  std::optional<Exchange> exchange_;
  bool too_many_headers_ = false;
  bool awaits_go_ahead_ = false;
  bool speaks_chunks_ = true;
  bool last_ = false;
  bool answered_ = false;
};

// The library's callbacks carry no context of ours.
thread_local Turn* this_threads_turn = nullptr;

}  // namespace

class Protocol::Library : public httplib::Server {
 public:
  explicit Library(Site& site) : site_(site) {
    using In = const httplib::Request&;
    using Out = httplib::Response&;
    Post("/", [](In, Out out, const httplib::ContentReader& reader) {
      this_threads_turn->answer(out, &reader);
    });
    Get("/", [](In, Out out) { this_threads_turn->answer(out, nullptr); });
    set_error_handler(Handler([](In, Out out) { this_threads_turn->explain(out); }));
    set_post_routing_handler([](In, Out out) { this_threads_turn->finish_headers(out); });
    // Without a handler, an exception's message goes out in a header.
    set_exception_handler([](In, Out out, const std::exception_ptr&) { out.status = 500; });
    set_default_headers(security_headers());
    // These two only fill in the Keep-Alive header.
    set_keep_alive_timeout(site.options.client_timeout / std::chrono::seconds(1));
    set_keep_alive_max_count(std::numeric_limits<int>::max());
    set_tcp_nodelay(true);
    // The default adds SO_REUSEPORT, which lets a second instance share the port unnoticed.
    set_socket_options([](socket_t socket) {
      const int yes = 1;
      ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
  }

  Bound bind() {
    const auto& options = site_.options;
    errno = 0;
    const int port = options.port == 0                          ? bind_to_any_port(options.host)
                     : bind_to_port(options.host, options.port) ? options.port
                                                                : -1;
    if (port < 0) {
      if (errno != EADDRINUSE && errno != EACCES) errno = EADDRNOTAVAIL;
      throw_system_error("listen on", fmt::format("{}:{}", options.host, options.port));
    }
    ::listen(svr_sock_, SOMAXCONN);  // The library's backlog is 5.
    return {Descriptor(svr_sock_), port};
  }

  bool serve_request(Connection& connection) {
    Turn turn(site_, connection);
    this_threads_turn = &turn;
    BoundedStream stream(connection);
    const bool sent = process(*this, stream, [&](auto& head) { turn.take_head(head); });
    this_threads_turn = nullptr;
    if (!turn.was_answered() && connection.trouble() != Connection::Trouble::None) {
      const auto refusal = head_refusal(connection.trouble(), 0);
      refuse(connection, refusal.status(), refusal.what());
    }
    return sent && turn.may_continue();
  }

 private:
  /// From release 0.18 on, the call also takes the addresses, which we do not use.
  static bool process(auto& server, httplib::Stream& stream,
                      const std::function<void(httplib::Request&)>& on_head) {
    bool closed = false;
    if constexpr (requires { server.process_request(stream, false, closed, on_head); }) {
      return server.process_request(stream, false, closed, on_head);
    } else {
      return server.process_request(stream, "", 0, "", 0, false, closed, on_head);
    }
  }

  Site& site_;
};

Protocol::Protocol(Site& site) : library_(std::make_unique<Library>(site)) {}

Protocol::~Protocol() = default;

Protocol::Bound Protocol::bind() { return library_->bind(); }

bool Protocol::serve_request(Connection& connection) { return library_->serve_request(connection); }

void Protocol::refuse(Connection& connection, int status, std::string_view detail) {
  count_answer(nullptr, status);
  const auto body = Response::error(status, detail).body;
  connection.write(
      fmt::format("HTTP/1.1 {} Refused\r\nConnection: close\r\n{}Content-Type: application/json\r\n"
                  "Content-Length: {}\r\n\r\n{}",
                  status, status == 503 ? "Retry-After: 1\r\n" : "", body.size(), body));
}

}  // namespace reconciler::http
