#pragma once

#include <span>

#include "reconciler/base/error.hpp"

namespace reconciler::service {

/// Runs `step` on the items together. If the store refuses, it runs on halves until the items at
/// fault stand alone; each of those goes to `refused` with the message. `step` must bear repeating.
template <class Item>
void isolating_refusals(std::span<Item> items, const auto& step, const auto& refused) {
  if (items.empty()) return;
  try {
    return step(items);
  } catch (const Error& error) {
    if (error.fault() != Fault::Store) throw;
    if (items.size() == 1) return refused(items.front(), error.what());
  }
  isolating_refusals(items.first(items.size() / 2), step, refused);
  isolating_refusals(items.subspan(items.size() / 2), step, refused);
}

}  // namespace reconciler::service
