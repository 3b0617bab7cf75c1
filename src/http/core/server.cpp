#include "reconciler/http/server.hpp"

#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/socket.h>

#include <array>
#include <future>
#include <list>
#include <thread>

#include "protocol.hpp"
#include "reconciler/base/error.hpp"

namespace reconciler::http {
namespace {

// Past the limit, this many more are told so. Any others are just closed.
constexpr size_t kMaxRefusalsUnderWay = 128;

std::string numeric_address(const sockaddr_storage& address) {
  std::array<char, NI_MAXHOST> text{};
  ::getnameinfo(reinterpret_cast<const sockaddr*>(&address), sizeof address, text.data(),
                text.size(), nullptr, 0, NI_NUMERICHOST);
  return text.data();
}

int port_of(const Descriptor& socket) {
  sockaddr_in6 address{};  // IPv4 has its port in the same place.
  socklen_t size = sizeof address;
  ::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

void set_option(const Descriptor& socket, int level, int name, int value) {
  ::setsockopt(socket.get(), level, name, &value, sizeof value);
}

/// On the first of the host's addresses that can be had.
Descriptor listen_on(const std::string& host, int port) {
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error =
          ::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found)) {
    throw Error(Fault::System, "Cannot listen on {}:{}: {}", host, port, ::gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(found, ::freeaddrinfo);
  errno = EADDRNOTAVAIL;
  for (const addrinfo* at = found; at != nullptr && errno != EADDRINUSE; at = at->ai_next) {
    Descriptor socket(::socket(at->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (!socket) continue;
    set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);  // Its connections inherit this.
    if (at->ai_family == AF_INET6) set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (::bind(socket.get(), at->ai_addr, at->ai_addrlen) == 0 &&
        ::listen(socket.get(), SOMAXCONN) == 0) {
      return socket;
    }
  }
  throw_system_error("listen on", fmt::format("{}:{}", host, port));
}

void forget_finished(std::list<std::future<void>>& threads) {
  threads.remove_if([](const auto& thread) {
    return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
}

}  // namespace

class Server::Listener {
 public:
  Listener(const Router& router, const ServerOptions& options)
      : site_(router, options),
        socket_(listen_on(options.host, options.port)),
        port_(port_of(socket_)) {}
  ~Listener() { stop(); }

  const std::string& host() const { return site_.options.host; }
  std::string url_at(const std::string& host) const {
    const bool is_v6 = host.find(':') != std::string::npos;
    return fmt::format("http://{}:{}", is_v6 ? "[" + host + "]" : host, port_);
  }

  void start() {
    acceptor_ = std::jthread([this] { accept_until_stopped(); });
  }

  void stop() { stop_.raise(); }

 private:
  void accept_until_stopped() {
    while (!stop_.is_raised()) {
      std::array<pollfd, 2> watched = {{{socket_.get(), POLLIN}, {stop_.descriptor(), POLLIN}}};
      ::poll(watched.data(), watched.size(), -1);
      try {
        accept_one();
      } catch (const std::exception& error) {  // Out of descriptors, threads or memory.
        spdlog::error("{}", error.what());
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
      }
    }
    socket_ = Descriptor();
  }

  void accept_one() {
    sockaddr_storage address{};
    socklen_t size = sizeof address;
    Descriptor socket(
        ::accept4(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size, SOCK_CLOEXEC));
    if (!socket && (errno == EAGAIN || errno == EINTR || errno == ECONNABORTED)) return;
    if (!socket) throw_system_error("accept", "a connection");

    forget_finished(served_);
    forget_finished(refused_);
    const bool has_room = served_.size() < site_.options.max_connections;
    if (!has_room && refused_.size() >= kMaxRefusalsUnderWay) return;
    auto connection = std::make_unique<Connection>(std::move(socket), numeric_address(address),
                                                   site_.options.client_timeout, stop_);
    (has_room ? served_ : refused_)
        .push_back(std::async(std::launch::async, has_room ? &Listener::serve : &Listener::refuse,
                              this, std::move(connection)));
  }

  void serve(std::unique_ptr<Connection> connection) {
    while (connection->await_request()) {
      if (!serve_request(site_, *connection) || stop_.is_raised()) return connection->linger();
    }
  }

  void refuse(std::unique_ptr<Connection> connection) {
    refuse_request(*connection, {503, fmt::format("All {} connections are in use",
                                                  site_.options.max_connections)});
    connection->linger();
  }

  Site site_;
  Descriptor socket_;
  int port_;
  StopSignal stop_;
  // Destroyed from the last up: the acceptor ends, and then each connection is waited for.
  std::list<std::future<void>> served_;
  std::list<std::future<void>> refused_;
  std::jthread acceptor_;
};

Server::Server(const Router& router, const ServerOptions& options)
    : listener_(std::make_unique<Listener>(router, options)) {}

Server::~Server() = default;

std::string Server::url() const { return listener_->url_at(listener_->host()); }

std::string Server::local_url() const {
  const auto& host = listener_->host();
  return listener_->url_at(host == "0.0.0.0" || host == "::" ? "localhost" : host);
}

void Server::start() { listener_->start(); }

void Server::stop() { listener_->stop(); }

}  // namespace reconciler::http
