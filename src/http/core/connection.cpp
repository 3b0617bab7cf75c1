#include "connection.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "reconciler/base/error.hpp"

namespace reconciler::http {
namespace {

constexpr size_t kReceiveBufferBytes = 2 * Connection::kMaxUnreadBytes;
constexpr size_t kLargeBodyBufferBytes = 256 << 10;
constexpr auto kTimeEarnedPerByte = std::chrono::microseconds(100);  // 10 kB a second.
constexpr auto kLingerTime = std::chrono::seconds(2);
constexpr auto kGraceAfterStop = std::chrono::seconds(2);
// The kernel's send buffer hides a steady reader's progress for a long while.
constexpr int kWritePatience = 6;

bool would_block() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

StopSignal::StopSignal() : event_(::eventfd(0, EFD_CLOEXEC)) {
  if (!event_) throw_system_error("create", "an event descriptor");
}

void StopSignal::raise() {
  raised_ = true;
  ::eventfd_write(event_.get(), 1);
}

Connection::Connection(Descriptor socket, std::string peer, std::chrono::milliseconds timeout,
                       const StopSignal& stop)
    : socket_(std::move(socket)),
      peer_(std::move(peer)),
      timeout_(timeout),
      stop_(stop),
      buffer_(kReceiveBufferBytes),
      read_allowance_(timeout_),
      write_allowance_(kWritePatience * timeout_) {}

bool Connection::await_request() {
  in_transfer_ = false;
  read_allowance_ = timeout_;
  // Some clients end a body with a line break that they do not count.
  while (true) {
    while (unread().starts_with("\r\n")) consume(2);
    if (!unread().empty() && unread() != "\r") break;
    if (!receive()) return false;
  }
  read_allowance_ = timeout_;
  return true;
}

void Connection::begin_body(bool is_large) {
  in_transfer_ = true;
  if (is_large) buffer_.resize(kLargeBodyBufferBytes);
}

void Connection::begin_answer() {
  in_transfer_ = true;
  write_allowance_ = kWritePatience * timeout_;
  end_of_grace_.reset();
}

bool Connection::receive() {
  std::memmove(buffer_.data(), unread().data(), unread().size());
  end_ -= std::exchange(begin_, 0);
  while (wait_for(POLLIN, read_allowance_)) {
    const ssize_t count =
        ::recv(socket_.get(), buffer_.data() + end_, buffer_.size() - end_, MSG_DONTWAIT);
    if (count < 0 && would_block()) continue;
    if (count <= 0) return false;
    end_ += count;
    if (in_transfer_) {
      read_allowance_ = std::min(timeout_, read_allowance_ + count * kTimeEarnedPerByte);
    }
    return true;
  }
  trouble_ = stop_.is_raised() ? Trouble::Stopping : Trouble::TooSlow;
  return false;
}

bool Connection::write(std::string_view bytes, bool more_follows) {
  const int flags = MSG_NOSIGNAL | MSG_DONTWAIT | (more_follows ? MSG_MORE : 0);
  while (!bytes.empty() && grace() > Clock::duration::zero()) {
    const ssize_t count = ::send(socket_.get(), bytes.data(), bytes.size(), flags);
    if (count < 0) {
      if (!would_block() || !wait_for(POLLOUT, write_allowance_)) return false;
      continue;
    }
    bytes.remove_prefix(count);
    write_allowance_ =
        std::min(kWritePatience * timeout_, write_allowance_ + count * kTimeEarnedPerByte);
  }
  return bytes.empty();
}

void Connection::linger() {
  if (::shutdown(socket_.get(), SHUT_WR) != 0) return;
  const auto end = Clock::now() + kLingerTime;
  in_transfer_ = false;
  do {
    consume(unread().size());
    read_allowance_ = end - Clock::now();
  } while (receive());
}

void Connection::reset() {
  const ::linger at_once{.l_onoff = 1, .l_linger = 0};
  ::setsockopt(socket_.get(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  socket_ = Descriptor();
}

bool Connection::wait_for(short event, Clock::duration& allowance) {
  while (true) {
    const bool is_stopping = stop_.is_raised();
    const auto wait = std::min(allowance, grace());
    if (wait <= Clock::duration::zero()) return false;
    std::array<pollfd, 2> watched = {{{socket_.get(), event}, {stop_.descriptor(), POLLIN}}};
    const auto start = Clock::now();
    ::poll(watched.data(), is_stopping ? 1 : 2,
           static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(wait).count()));
    allowance -= Clock::now() - start;
    if (watched[0].revents != 0) return true;
  }
}

Connection::Clock::duration Connection::grace() {
  if (!stop_.is_raised()) return Clock::duration::max();
  if (!in_transfer_) return Clock::duration::zero();
  if (!end_of_grace_) end_of_grace_ = Clock::now() + kGraceAfterStop;
  return *end_of_grace_ - Clock::now();
}

}  // namespace reconciler::http
