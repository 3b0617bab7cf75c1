#pragma once

#include <string>

namespace reconciler {

/// Up to 256 unguessable bytes from the operating system, as hexadecimal text.
std::string random_hex(size_t bytes);

}  // namespace reconciler
