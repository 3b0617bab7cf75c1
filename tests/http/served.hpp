#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>

#include <array>
#include <nlohmann/json.hpp>

#include "reconciler/base/descriptor.hpp"
#include "reconciler/http/server.hpp"
#include "reconciler/telemetry/log.hpp"
#include "support/scratch.hpp"

namespace reconciler::http {

/// Speaks bytes to a server, so that it can also get them wrong.
class RawClient {
 public:
  explicit RawClient(int port) : socket_(::socket(AF_INET, SOCK_STREAM, 0)) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    const timeval patience{20, 0};
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    EXPECT_EQ(::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
              0);
  }

  bool send(std::string_view bytes) const {
    return ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
  }
  void finish_sending() const { ::shutdown(socket_.get(), SHUT_WR); }
  bool has_answer() const {
    char byte = 0;
    return ::recv(socket_.get(), &byte, 1, MSG_PEEK | MSG_DONTWAIT) > 0;
  }

  /// Reads to the end, and says whether that was a reset.
  bool is_reset() const {
    std::array<char, 1 << 10> buffer{};
    ssize_t count = 1;
    while (count > 0) count = ::recv(socket_.get(), buffer.data(), buffer.size(), 0);
    return count < 0 && errno == ECONNRESET;
  }

  /// Reads until `end` has come, or until the server closes.
  std::string read(std::string_view end = {}) const {
    std::string all;
    std::array<char, 1 << 16> buffer{};
    while (end.empty() || all.find(end) == std::string::npos) {
      const ssize_t count = ::recv(socket_.get(), buffer.data(), buffer.size(), 0);
      EXPECT_GE(count, 0) << "The server neither answered nor closed cleanly";
      if (count <= 0) break;
      all.append(buffer.data(), count);
    }
    return all;
  }

 private:
  Descriptor socket_;
};

/// A server with routes that echo their body. Change `options_` and `router_` before first use.
class Served : public testing::Test {
 protected:
  static constexpr size_t kEchoLimit = 100'000;

  Served() {
    telemetry::start_logging("fatal");
    options_.port = 0;
    options_.trust_local = true;
    options_.data = scratch_.path();
    const auto echo = [](const Request& request) {
      return Response::text(fmt::format("<{}>", request.body));
    };
    router_.add({.method = "POST", .path = "/echo", .body = {kEchoLimit}}, echo);
    router_.add({.method = "POST", .path = "/upload", .body = {kEchoLimit, true}}, echo);
    router_.add({.method = "GET", .path = "/echo"}, echo);
  }

  int port() {
    if (!server_) server_.emplace(router_, options_).start();
    return std::stoi(server_->url().substr(server_->url().rfind(':') + 1));
  }

  static std::string head(const std::string& line, const std::string& headers = "") {
    return line + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n";
  }
  static std::string post(const std::string& path, const std::string& body,
                          const std::string& headers = "") {
    return head("POST " + path, fmt::format("{}Content-Length: {}\r\n", headers, body.size())) +
           body;
  }

  /// Sends `bytes` and no more, and gives all that comes back.
  std::string talk(const std::string& bytes) {
    const RawClient client(port());
    EXPECT_TRUE(client.send(bytes));
    client.finish_sending();
    return client.read();
  }

  void add_get(const std::string& path, Handler handler) {
    router_.add({.method = "GET", .path = path}, std::move(handler));
  }

  test::Scratch scratch_;
  ServerOptions options_;
  Router router_;
  std::optional<Server> server_;
};

inline testing::Matcher<std::string> Answers(int status, const std::string& text = "") {
  return testing::AllOf(testing::StartsWith(fmt::format("HTTP/1.1 {} ", status)),
                        testing::HasSubstr(text));
}

inline testing::Matcher<std::string> Lacks(const std::string& text) {
  return testing::Not(testing::HasSubstr(text));
}

}  // namespace reconciler::http
