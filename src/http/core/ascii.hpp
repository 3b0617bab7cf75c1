#pragma once

#include <string>

namespace reconciler::http {

/// For the protocol's own words, which are ASCII and match in any case.
inline std::string ascii_lower(std::string text) {
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return text;
}

}  // namespace reconciler::http
