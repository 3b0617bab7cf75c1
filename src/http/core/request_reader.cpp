#include "request_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/beast/http/parser.hpp>
#include <boost/optional.hpp>

#include "ascii.hpp"

namespace reconciler::http {
namespace {

namespace beast = boost::beast;

constexpr size_t kMaxLineBytes = 8 << 10;
constexpr size_t kMaxHeaderCount = 100;
constexpr size_t kLargeBodyBytes = 256 << 10;

/// A body, in Beast's sense, that goes straight to a sink.
struct SunkBody {
  using value_type = const Sink*;

  struct reader {
    template <class Header>
    reader(Header& /*header*/, value_type& body) : sink(body) {}
    void init(const boost::optional<uint64_t>& /*length*/, beast::error_code& /*error*/) {}
    size_t put(boost::asio::const_buffer bytes, beast::error_code& /*error*/) {
      (*sink)({static_cast<const char*>(bytes.data()), bytes.size()});
      return bytes.size();
    }
    void finish(beast::error_code& /*error*/) {}

    value_type& sink;
  };
};

std::string text_of(beast::string_view text) { return {text.data(), text.size()}; }

/// Also refuses folded headers, which Beast would unfold, and bare line feeds, at which it waits.
void check_head_lines(std::string_view head) {
  for (size_t line = 0; !head.empty(); ++line) {
    const size_t size = head.find('\n') + 1;
    if (size > kMaxLineBytes && line == 0) throw Refusal(414, "The URL takes more than 8 KiB");
    if (size > kMaxLineBytes) throw Refusal(400, "A header takes more than 8 KiB");
    if (!head.substr(0, size).ends_with("\r\n") || head[0] == ' ' || head[0] == '\t') {
      throw Refusal(400, fmt::format("Line {} of the request must end with CRLF, and not start "
                                     "with a space",
                                     line + 1));
    }
    if (line > kMaxHeaderCount + 1) throw Refusal(431, "There are more than 100 headers");
    head.remove_prefix(size);
  }
}

/// Beast takes a request in any other coding for one without a body.
void check_transfer_coding(const Head& head) {
  const auto& headers = head.request.headers;
  const auto coding = headers.find("transfer-encoding");
  if (coding == headers.end()) return;
  if (ascii_lower(coding->second) != "chunked" || headers.contains("content-length") ||
      !head.speaks_chunks) {
    throw Refusal(400,
                  "Transfer-Encoding must be chunked, in HTTP/1.1, and without a Content-Length");
  }
}

/// A target may be a whole URL, whose host then counts in place of the header.
void take_host_from_target(Head& head) {
  const std::string start = ascii_lower(head.target.substr(0, 8));
  if (!start.starts_with("http://") && start != "https://") return;
  const size_t begin = head.target.find("//") + 2;
  const size_t end = std::min(head.target.find_first_of("/?", begin), head.target.size());
  head.request.headers["host"] = head.target.substr(begin, end - begin);
  head.target.erase(0, end);
  if (!head.target.starts_with('/')) head.target.insert(0, "/");
}

void check_host(const Head& head) {
  // Repeats have been joined with a space.
  if ((head.speaks_chunks && !head.request.headers.contains("host")) ||
      head.request.header("host").find_first_of(" \t/?#@\\") != std::string::npos) {
    throw Refusal(400, "There must be one Host header, with a name and perhaps a port");
  }
}

}  // namespace

class RequestReader::Parser : public beast::http::request_parser<SunkBody> {
 public:
  Parser() {
    header_limit(Connection::kMaxUnreadBytes + 1);
    body_limit(std::numeric_limits<uint64_t>::max());  // The route's own is counted by `Body`.
    on_chunk_header(check_extensions_);
  }

  /// Returns how many of the bytes it took.
  size_t take(std::string_view bytes) {
    beast::error_code error;
    const size_t count = put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
    if (error && error != beast::http::error::need_more) {
      throw Refusal(400, "The request is malformed: " + error.message());
    }
    return count;
  }

 private:
  // Beast lets a quoted extension hold a line feed, at which a proxy may see the line end.
  std::function<void(uint64_t, beast::string_view, beast::error_code&)> check_extensions_ =
      [](uint64_t /*size*/, beast::string_view extensions, beast::error_code& error) {
        if (extensions.find('\n') != beast::string_view::npos) {
          error = beast::http::error::bad_chunk_extension;
        }
      };
};

RequestReader::RequestReader(Connection& connection)
    : connection_(connection), parser_(std::make_unique<Parser>()) {}

RequestReader::~RequestReader() = default;

Head RequestReader::read_head() {
  const std::string_view bytes = await_head();
  check_head_lines(bytes);
  connection_.consume(parser_->take(bytes));
  if (!parser_->is_header_done()) throw Refusal(400, "The request line is malformed");

  const auto& message = parser_->get();
  Head head{.request = {.method = text_of(message.method_string())},
            .target = text_of(message.target()),
            .declared_length = parser_->content_length().value_or(0),
            .speaks_chunks = message.version() >= 11};
  head.keeps_alive = head.speaks_chunks && parser_->keep_alive();
  for (const auto& field : message) {
    const auto [joined, is_first] =
        head.request.headers.try_emplace(ascii_lower(text_of(field.name_string())));
    joined->second += (is_first ? "" : ", ") + text_of(field.value());
  }
  check_transfer_coding(head);
  check_host(head);
  take_host_from_target(head);
  awaits_go_ahead_ =
      head.speaks_chunks && ascii_lower(head.request.header("expect")) == "100-continue";
  return head;
}

void RequestReader::read_body(const Sink& sink) {
  if (has_read_everything()) return;
  connection_.begin_body(parser_->content_length().value_or(0) > kLargeBodyBytes);
  if (awaits_go_ahead_) connection_.write("HTTP/1.1 100 Continue\r\n\r\n");
  parser_->get().body() = &sink;
  while (!has_read_everything()) {
    const std::string_view bytes = connection_.unread();
    const size_t taken = bytes.empty() ? 0 : parser_->take(bytes);
    connection_.consume(taken);
    if (taken > 0) continue;
    if (bytes.size() > Connection::kMaxUnreadBytes) {
      throw Refusal(400, "A chunk's size line, or the trailers, take more than 32 KiB");
    }
    receive_more();
  }
}

bool RequestReader::has_read_everything() const { return parser_->is_done(); }

std::string_view RequestReader::await_head() {
  for (size_t searched = 0;; receive_more()) {
    const std::string_view bytes = connection_.unread().substr(0, Connection::kMaxUnreadBytes);
    for (size_t end = searched; (end = bytes.find('\n', end)) != std::string_view::npos;) {
      const std::string_view head = bytes.substr(0, ++end);
      if (head.ends_with("\n\r\n") || head.ends_with("\n\n")) return head;
    }
    if (bytes.size() == Connection::kMaxUnreadBytes) {
      throw Refusal(431, "The headers take more than 32 KiB");
    }
    searched = bytes.size();
  }
}

void RequestReader::receive_more() {
  if (connection_.receive()) return;
  switch (connection_.trouble()) {
    case Connection::Trouble::TooSlow:
      throw Refusal(408, "The request came too slowly");
    case Connection::Trouble::Stopping:
      throw Refusal(503, "The service is stopping");
    case Connection::Trouble::None:
      throw Refusal(400, "The request is cut off");
  }
}

}  // namespace reconciler::http
