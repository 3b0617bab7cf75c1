#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace reconciler {

/// Whose fault a failure is. It decides the exit code and the HTTP status.
enum class Fault {
  WrongCall,    ///< A bad argument, parameter or setting.
  BadInput,     ///< Data that cannot be read.
  TooLarge,     ///< Input past a stated limit.
  NotFound,     ///< No such job, merge, review or record.
  Conflict,     ///< Sound, but at odds with the present state.
  Store,        ///< The triple store refused or garbled a request.
  Unavailable,  ///< The store, the disk or the queue cannot take work now; a retry may succeed.
  System,       ///< The operating system refused.
};

/// An expected failure, with a message for the user that names the cause and the place.
/// The message may quote input, so logs take it through `safe_message`.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  Error(Fault fault, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), fault_(fault) {}

  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

/// What may be logged of a failure, or shown to anyone: the message of a `Store`, `Unavailable` or
/// `System` error, which holds no personal data, and of any other only its kind.
std::string safe_message(const std::exception& failure);

/// Throws for the current `errno`, as "Cannot <action> <subject>: <reason>".
[[noreturn]] void throw_system_error(std::string_view action, std::string_view subject);

}  // namespace reconciler
