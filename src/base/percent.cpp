#include "reconciler/base/percent.hpp"

#include <curl/curl.h>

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
  if (text.empty()) return {};
  const std::unique_ptr<char, decltype(&curl_free)> encoded(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  if (!encoded) throw std::bad_alloc();
  return encoded.get();
}

}  // namespace reconciler
