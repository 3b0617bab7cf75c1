#include "reconciler/base/percent.hpp"

#include <curl/curl.h>

#include <array>
#include <memory>

namespace reconciler {

std::string percent_decode(std::string_view text) {
  if (text.empty()) return {};  // To libcurl a length of 0 means "up to the NUL".
  int size = 0;
  const std::unique_ptr<char, decltype(&curl_free)> decoded(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free);
  if (!decoded) throw std::bad_alloc();
  return {decoded.get(), static_cast<size_t>(size)};
}

std::string percent_encode(std::string_view text) {
  // libcurl's takes a tenth of a sweep's processor time.
  static constexpr auto kIsPlain = [] {
    std::array<bool, 256> is_plain{};
    for (const unsigned char byte :
         std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~"))
      is_plain[byte] = true;
    return is_plain;
  }();
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded(3 * text.size(), '%');
  char* next = encoded.data();
  for (const unsigned char byte : text) {
    if (kIsPlain[byte]) {
      *next++ = static_cast<char>(byte);
    } else {
      next[1] = kDigits[byte / 16];
      next[2] = kDigits[byte % 16];
      next += 3;
    }
  }
  encoded.resize(next - encoded.data());
  return encoded;
}

}  // namespace reconciler
