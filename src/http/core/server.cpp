#include "reconciler/http/server.hpp"

#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/eventfd.h>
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

void forget_finished(std::list<std::future<void>>& threads) {
  threads.remove_if([](const auto& thread) {
    return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
}

}  // namespace

/// Accepts connections. cpp-httplib's own loop queues them, without a bound, behind idle ones.
class Server::Listener {
 public:
  Listener(const Router& router, const ServerOptions& options)
      : site_(router, options), protocol_(site_), bound_(protocol_.bind()) {
    if (!stop_signal_) throw_system_error("create", "an event descriptor");
    ::fcntl(bound_.socket.get(), F_SETFL, O_NONBLOCK);
  }
  ~Listener() { stop(); }

  std::string url() const {
    const auto& host = site_.options.host;
    const bool is_v6 = host.find(':') != std::string::npos;
    return fmt::format("http://{}:{}", is_v6 ? "[" + host + "]" : host, bound_.port);
  }

  void start() {
    acceptor_ = std::jthread([this] { accept_until_stopped(); });
  }

  void stop() {
    stopping_ = true;
    ::eventfd_write(stop_signal_.get(), 1);
  }

 private:
  void accept_until_stopped() {
    while (!stopping_) {
      std::array<pollfd, 2> watched = {
          {{bound_.socket.get(), POLLIN}, {stop_signal_.get(), POLLIN}}};
      ::poll(watched.data(), watched.size(), -1);
      try {
        accept_one();
      } catch (const std::exception& error) {  // Out of descriptors, threads or memory.
        spdlog::error("{}", error.what());
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
      }
    }
    bound_.socket = Descriptor();
  }

  void accept_one() {
    sockaddr_storage address{};
    socklen_t size = sizeof address;
    Descriptor socket(
        ::accept4(bound_.socket.get(), reinterpret_cast<sockaddr*>(&address), &size, SOCK_CLOEXEC));
    if (!socket && (errno == EAGAIN || errno == EINTR || errno == ECONNABORTED)) return;
    if (!socket) throw_system_error("accept", "a connection");

    forget_finished(served_);
    forget_finished(refused_);
    const bool has_room = served_.size() < site_.options.max_connections;
    if (!has_room && refused_.size() >= kMaxRefusalsUnderWay) return;
    auto connection =
        std::make_unique<Connection>(std::move(socket), numeric_address(address),
                                     site_.options.client_timeout, stop_signal_.get());
    (has_room ? served_ : refused_)
        .push_back(std::async(std::launch::async, has_room ? &Listener::serve : &Listener::refuse,
                              this, std::move(connection)));
  }

  void serve(std::unique_ptr<Connection> connection) {
    while (connection->await_request()) {
      if (!protocol_.serve_request(*connection) || stopping_) return connection->linger();
    }
  }

  void refuse(std::unique_ptr<Connection> connection) {
    Protocol::refuse(*connection, 503,
                     fmt::format("All {} connections are in use", site_.options.max_connections));
    connection->linger();
  }

  Site site_;
  Protocol protocol_;
  Protocol::Bound bound_;
  Descriptor stop_signal_{::eventfd(0, EFD_CLOEXEC)};
  std::atomic<bool> stopping_ = false;
  // Destroyed from the last up: the acceptor ends, and then each connection is waited for.
  std::list<std::future<void>> served_;
  std::list<std::future<void>> refused_;
  std::jthread acceptor_;
};

Server::Server(const Router& router, const ServerOptions& options)
    : listener_(std::make_unique<Listener>(router, options)) {}

Server::~Server() = default;

std::string Server::url() const { return listener_->url(); }

void Server::start() { listener_->start(); }

void Server::stop() { listener_->stop(); }

}  // namespace reconciler::http
