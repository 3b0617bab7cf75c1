#include "connection.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace reconciler::http {
namespace {

constexpr size_t kReceiveBufferBytes = 64 << 10;
constexpr size_t kLargeBodyBufferBytes = 256 << 10;
constexpr auto kTimeEarnedPerByte = std::chrono::microseconds(100);  // 10 kB a second.
constexpr auto kLingerTime = std::chrono::seconds(2);
// The kernel's send buffer hides a steady reader's progress for a long while.
constexpr int kWritePatience = 6;

bool would_block() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

Connection::Connection(Descriptor socket, std::string peer, std::chrono::milliseconds timeout,
                       int stop_signal)
    : socket_(std::move(socket)),
      peer_(std::move(peer)),
      timeout_(timeout),
      stop_signal_(stop_signal),
      buffer_(kReceiveBufferBytes),
      read_allowance_(timeout_),
      write_allowance_(kWritePatience * timeout_) {}

bool Connection::await_request() {
  in_head_ = true;
  read_allowance_ = timeout_;
  if (unread_.empty() && fill() <= 0) return false;
  may_read_ = kMaxHeadBytes;
  read_allowance_ = timeout_;
  write_allowance_ = kWritePatience * timeout_;
  return true;
}

void Connection::expect_body() {
  in_head_ = false;
  may_read_ = kMaxHeadBytes;
}

ssize_t Connection::read(char* into, size_t size) {
  if (may_read_ == 0) {
    trouble_ = Trouble::TooMuch;
    return -1;
  }
  if (unread_.empty()) {
    if (const ssize_t count = fill(); count <= 0) return count;
  }
  const size_t count = unread_.copy(into, std::min(size, may_read_));
  const size_t kept = std::min<size_t>(count, 3);
  tail_.append(into + count - kept, kept);
  if (tail_.size() > 3) tail_.erase(0, tail_.size() - 3);
  unread_.remove_prefix(count);
  may_read_ -= count;
  return static_cast<ssize_t>(count);
}

std::string_view Connection::read_body(size_t most) {
  if (unread_.empty()) {
    if (most > kLargeBodyBufferBytes) buffer_.resize(kLargeBodyBufferBytes);
    if (fill() <= 0) return {};
  }
  const std::string_view piece = unread_.substr(0, most);
  unread_.remove_prefix(piece.size());
  return piece;
}

bool Connection::write(std::string_view bytes, bool more_follows) {
  const int flags = MSG_NOSIGNAL | MSG_DONTWAIT | (more_follows ? MSG_MORE : 0);
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket(), bytes.data(), bytes.size(), flags);
    if (count < 0) {
      if (!would_block() || !wait_for(POLLOUT, write_allowance_, false)) return false;
      continue;
    }
    bytes.remove_prefix(count);
    write_allowance_ =
        std::min(kWritePatience * timeout_, write_allowance_ + count * kTimeEarnedPerByte);
  }
  return true;
}

void Connection::linger() {
  ::shutdown(socket(), SHUT_WR);
  const auto end = std::chrono::steady_clock::now() + kLingerTime;
  in_head_ = true;
  do {
    read_allowance_ = end - std::chrono::steady_clock::now();
  } while (read_allowance_ > Duration::zero() && fill() > 0);
}

bool Connection::wait_for(short event, Duration& allowance, bool until_stop) const {
  while (allowance > Duration::zero()) {
    std::array<pollfd, 2> watched = {{{socket(), event}, {stop_signal_, POLLIN}}};
    const auto start = std::chrono::steady_clock::now();
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(allowance);
    const int ready = ::poll(watched.data(), until_stop ? 2 : 1, static_cast<int>(wait.count()));
    allowance -= std::chrono::steady_clock::now() - start;
    if (ready > 0) return watched[0].revents != 0;
  }
  return false;
}

ssize_t Connection::fill() {
  while (wait_for(POLLIN, read_allowance_, in_head_)) {
    const ssize_t count = ::recv(socket(), buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (count < 0 && would_block()) continue;
    if (count <= 0) return count;
    unread_ = {buffer_.data(), static_cast<size_t>(count)};
    if (!in_head_) {
      read_allowance_ = std::min(timeout_, read_allowance_ + count * kTimeEarnedPerByte);
    }
    return count;
  }
  if (read_allowance_ <= Duration::zero()) trouble_ = Trouble::TooSlow;
  return -1;
}

}  // namespace reconciler::http
