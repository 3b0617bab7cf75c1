#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/base/descriptor.hpp"

namespace reconciler::http {

/// A client's socket, read and written within limits of time and size.
///
/// Waiting for the client uses up an allowance of time, and each byte that it moves earns a little
/// back. So a large transfer may take long, while a stalled or trickling one ends soon.
class Connection {
 public:
  enum class Trouble { None, TooSlow, TooMuch };
  static constexpr size_t kMaxHeadBytes = 32 << 10;

  /// `stop_signal` is a descriptor that becomes readable when the server stops.
  Connection(Descriptor socket, std::string peer, std::chrono::milliseconds timeout,
             int stop_signal);

  int socket() const { return socket_.get(); }
  const std::string& peer() const { return peer_; }
  /// Why a read failed, if it was one of our limits.
  Trouble trouble() const { return trouble_; }

  /// False if the client leaves or stays idle, or the server stops. Allows one head to be read.
  bool await_request();
  /// Allows a little more to be read. Called for each piece of the body, which bounds the framing
  /// between two pieces.
  void expect_body();
  /// As `recv`: the count of bytes, 0 at the end, or -1.
  ssize_t read(char* into, size_t size);
  /// Up to `most` bytes of a body, in large pieces and without a copy. They last until the next
  /// read. Empty at the end or on failure.
  std::string_view read_body(size_t most);
  /// Whether the last line that was read is empty, as at the end of a chunked body.
  bool is_after_empty_line() const { return tail_ == "\n\r\n"; }

  /// With `more_follows`, a small piece waits for the next one to share its packet.
  bool write(std::string_view bytes, bool more_follows = false);
  /// Discards input for a moment, since closing with some unread can destroy our answer.
  void linger();

 private:
  using Duration = std::chrono::steady_clock::duration;

  bool wait_for(short event, Duration& allowance, bool until_stop) const;
  ssize_t fill();

  Descriptor socket_;
  std::string peer_;
  Duration timeout_;
  int stop_signal_;

  std::vector<char> buffer_;
  std::string_view unread_;
  std::string tail_;
  size_t may_read_ = 0;
  bool in_head_ = true;
  Duration read_allowance_;
  Duration write_allowance_;
  Trouble trouble_ = Trouble::None;
};

}  // namespace reconciler::http
