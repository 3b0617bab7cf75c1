#include "reconciler/base/random.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <vector>

#include "reconciler/base/error.hpp"

namespace reconciler {

std::string random_hex(size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (::getentropy(random.data(), bytes) != 0) throw_system_error("read", "random bytes");
  return fmt::format("{:02x}", fmt::join(random, ""));
}

}  // namespace reconciler
