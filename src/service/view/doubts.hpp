#pragma once

#include "reconciler/service/view/single_view.hpp"

// Doubtful pairs as reviews. A review holds only two serials, and so no personal data; what it
// shows is read from the sources when it is asked for.
namespace reconciler::service::view {

inline constexpr std::string_view kDoubtKind = "doubtful-pair";

/// Two sources, the lower serial first.
using Doubt = std::pair<Serial, Serial>;

/// Makes these the held pairs.
void renew_all_doubts(state::State& state, const std::vector<Doubt>& doubts);
/// The same, only among these sources.
void renew_doubts_among(state::State& state, const Serials& sources,
                        const std::vector<Doubt>& doubts);
/// Removes the reviews that name these sources: the held ones, or all.
void drop_doubts_on(state::State& state, const Serials& sources, bool decided_too);
void drop_held_doubts_on(state::State& state, const Serials& sources,
                         const std::function<bool(const Doubt&)>& is_settled);

Doubt doubt_in(const state::Review& review);

std::shared_ptr<ReviewKind> doubt_kind(SingleView& view);

}  // namespace reconciler::service::view
