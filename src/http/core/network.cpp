#include "reconciler/http/network.hpp"

#include <arpa/inet.h>

#include <charconv>

namespace reconciler::http {

std::optional<Network::Address> Network::parse_address(const std::string& text) {
  Address address{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};  // IPv4 goes in the last four.
  if (inet_pton(AF_INET, text.c_str(), &address[12]) == 1) return address;
  if (inet_pton(AF_INET6, text.c_str(), address.data()) == 1) return address;
  return std::nullopt;
}

std::optional<Network> Network::parse(const std::string& text) {
  const size_t slash = text.find('/');
  const auto start = parse_address(text.substr(0, slash));
  if (!start) return std::nullopt;
  Network network;
  network.start_ = *start;
  if (slash == std::string::npos) return network;

  const size_t width = text.find(':') == std::string::npos ? 32 : 128;
  size_t bits = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + slash + 1, end, bits);
  if (error != std::errc() || stop != end || bits > width) return std::nullopt;
  network.fixed_bits_ -= width - bits;
  return network;
}

bool Network::contains(const std::string& address) const {
  const auto given = parse_address(address);
  if (!given) return false;
  for (size_t bit = 0; bit < fixed_bits_; ++bit) {
    if ((((*given)[bit / 8] ^ start_[bit / 8]) & (0x80 >> bit % 8)) != 0) return false;
  }
  return true;
}

}  // namespace reconciler::http
