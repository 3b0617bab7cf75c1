#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace reconciler {

/// The names of an enum's values, in their order.
template <class Enum, size_t Count>
struct Names {
  std::array<std::string_view, Count> all;

  std::string_view operator()(Enum value) const { return all.at(static_cast<size_t>(value)); }
  std::optional<Enum> find(std::string_view name) const {
    const auto found = std::find(all.begin(), all.end(), name);
    if (found == all.end()) return std::nullopt;
    return static_cast<Enum>(found - all.begin());
  }
};

}  // namespace reconciler
