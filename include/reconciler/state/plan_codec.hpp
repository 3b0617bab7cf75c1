#pragma once

#include "reconciler/merge/plan.hpp"

namespace reconciler::state {

/// A plan as it is stored: a MessagePack map with each term once, and lists of their numbers.
std::string encode(const merge::Plan& plan);
merge::Plan decode_plan(std::string_view bytes);

}  // namespace reconciler::state
