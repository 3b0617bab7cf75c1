#pragma once

#include <array>
#include <optional>
#include <string>

namespace reconciler::http {

/// A range of IP addresses. An IPv4 address and its IPv6 spelling are the same.
class Network {
 public:
  /// From an address, or a range such as "10.0.0.0/24". Nothing if it is neither.
  static std::optional<Network> parse(const std::string& text);

  /// False for a text that is no address.
  bool contains(const std::string& address) const;

 private:
  using Address = std::array<unsigned char, 16>;
  static std::optional<Address> parse_address(const std::string& text);

  Address start_{};
  size_t fixed_bits_ = 128;
};

}  // namespace reconciler::http
