#pragma once

#include <string>
#include <string_view>

namespace reconciler {

/// Reverses the %XX escapes of a URL. A broken one stays as it is.
std::string percent_decode(std::string_view text);
/// Escapes all but letters, digits and `-._~`.
std::string percent_encode(std::string_view text);

}  // namespace reconciler
