#include "reconciler/base/error.hpp"

#include <cerrno>
#include <system_error>

namespace reconciler {

void throw_system_error(std::string_view action, std::string_view subject) {
  const int code = errno;
  const Fault fault = code == ENOSPC || code == EDQUOT ? Fault::Unavailable : Fault::System;
  throw Error(fault, "Cannot {} {}: {}", action, subject, std::generic_category().message(code));
}

}  // namespace reconciler
