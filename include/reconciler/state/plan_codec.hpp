#pragma once

#include "reconciler/merge/plan.hpp"

namespace reconciler::state {

/// A plan as it is stored: a MessagePack map with each term once, and lists of their numbers.
std::string encode(const merge::Plan& plan);
merge::Plan decode_plan(std::string_view bytes);

/// The encoded plan without the quads that name one of these; nothing if it has none.
std::optional<std::string> without_links(std::string_view bytes, const rdf::Terms& persons);

}  // namespace reconciler::state
