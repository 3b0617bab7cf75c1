#pragma once

#include <string>
#include <string_view>

namespace reconciler::http {

/// SHA-256. It needs no salt or stretching, since our tokens are random, and the time that it takes
/// to compare two digests tells nothing of the secrets.
std::string digest_of(std::string_view secret);

}  // namespace reconciler::http
