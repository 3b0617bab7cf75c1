#include "reconciler/base/error.hpp"

#include <cerrno>
#include <system_error>
#include <typeinfo>

namespace reconciler {

std::string safe_message(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  if (error == nullptr) return fmt::format("An internal error ({})", typeid(failure).name());
  const Fault fault = error->fault();
  const bool is_safe =
      fault == Fault::Store || fault == Fault::Unavailable || fault == Fault::System;
  return is_safe ? error->what() : "The data cannot be used";
}

void throw_system_error(std::string_view action, std::string_view subject) {
  const int code = errno;
  const Fault fault = code == ENOSPC || code == EDQUOT ? Fault::Unavailable : Fault::System;
  throw Error(fault, "Cannot {} {}: {}", action, subject, std::generic_category().message(code));
}

}  // namespace reconciler
