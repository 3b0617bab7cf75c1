#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/base/descriptor.hpp"

namespace reconciler::http {

/// Tells every thread that the server stops, also those that wait in `poll`.
class StopSignal {
 public:
  StopSignal();

  void raise();
  bool is_raised() const { return raised_; }
  /// Becomes readable.
  int descriptor() const { return event_.get(); }

 private:
  Descriptor event_;
  std::atomic<bool> raised_ = false;
};

/// A client's socket, read and written within limits of time.
///
/// Waiting for the client uses up an allowance of time, and each byte that it moves earns a little
/// back. So a large transfer may take long, while a stalled or trickling one ends soon. Once the
/// server stops, a body or an answer has only a moment left.
class Connection {
 public:
  enum class Trouble { None, TooSlow, Stopping };
  /// What a caller may leave unread and still ask for more.
  static constexpr size_t kMaxUnreadBytes = 32 << 10;

  Connection(Descriptor socket, std::string peer, std::chrono::milliseconds timeout,
             const StopSignal& stop);

  const std::string& peer() const { return peer_; }
  /// Why `receive` failed, unless the client left.
  Trouble trouble() const { return trouble_; }

  /// False if the client leaves or stays idle, or the server stops.
  bool await_request();
  void begin_body(bool is_large);
  void begin_answer();

  /// It lasts until the next `receive`.
  std::string_view unread() const { return {buffer_.data() + begin_, end_ - begin_}; }
  void consume(size_t count) { begin_ += count; }
  /// Adds to what is unread. False at the end or on failure.
  bool receive();

  /// With `more_follows`, a small piece waits for the next one to share its packet.
  bool write(std::string_view bytes, bool more_follows = false);
  /// Discards input for a moment, since closing with some unread can destroy our answer.
  void linger();
  /// Closes in the way that a client cannot take for the end of an answer.
  void reset();

 private:
  using Clock = std::chrono::steady_clock;

  bool wait_for(short event, Clock::duration& allowance);
  /// How much longer the transfer may take, as far as a stop goes.
  Clock::duration grace();

  Descriptor socket_;
  std::string peer_;
  Clock::duration timeout_;
  const StopSignal& stop_;

  std::vector<char> buffer_;
  size_t begin_ = 0;
  size_t end_ = 0;
  bool in_transfer_ = false;  ///< Of a body or an answer.
  Clock::duration read_allowance_;
  Clock::duration write_allowance_;
  std::optional<Clock::time_point> end_of_grace_;
  Trouble trouble_ = Trouble::None;
};

}  // namespace reconciler::http
