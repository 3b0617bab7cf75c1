#pragma once

#include "client.hpp"

namespace reconciler::store {

/// The items from `begin` up to `end`, which weigh `size` together.
struct Portion {
  size_t begin = 0;
  size_t end = 0;
  size_t size = 0;
};

struct Sharing {
  size_t connections = 1;
  size_t fewest = 0;  ///< Less than this is not worth a request of its own, to use a connection.
};

/// Hands items of these weights to `request` in order, in portions that suit the pace as it is by
/// then. A portion has at least one item, whatever it weighs.
void in_portions(RequestPace& pace, const std::vector<size_t>& weights, Sharing sharing,
                 const std::function<void(const Portion&)>& request);

}  // namespace reconciler::store
