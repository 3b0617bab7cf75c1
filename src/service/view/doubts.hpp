#pragma once

#include "reconciler/service/view/single_view.hpp"

// Doubtful pairs as reviews. A review holds only two serials and a hash of their masters, and so no
// personal data; what it shows is read from the sources when it is asked for.
namespace reconciler::service::view {

inline constexpr std::string_view kDoubtKind = "doubtful-pair";

/// Two sources, the lower serial first.
using Doubt = std::pair<Serial, Serial>;

/// Keeps the held pairs in step with the masters. Use it only while no other edit can run.
class Doubts {
 public:
  Doubts(SingleView& view, state::ViewFile& file)
      : view_(view), file_(file), state_(view.work.state) {}

  /// Makes these the held pairs.
  void renew_all(const std::vector<Doubt>& doubts);
  /// The same, only among these sources. Their pairs with others stay, as they are now.
  void renew_among(const Serials& sources, const std::vector<Doubt>& doubts);
  /// Holds the pair of a withdrawn review, also if the matcher has since learned not to doubt it.
  void ask_again(int64_t id);
  /// Does what a crash, or an earlier version, has left undone.
  void catch_up();
  /// The held review. If its masters are not as they were, it is superseded, and this throws.
  state::Review find_unchanged(int64_t id);

 private:
  using Masters = std::pair<int64_t, int64_t>;
  using Stays = std::function<bool(const state::ReviewOverlap&)>;

  void renew(const std::vector<state::ReviewOverlap>& reviews, const std::vector<Doubt>& doubts,
             const Stays& stays);
  bool has_new_evidence(const state::Review& rejection);
  int64_t hold(const Doubt& doubt, merge::Hold note);
  Masters masters_of(const Doubt& doubt);
  std::vector<state::Source> sources_of(const Masters& masters);

  SingleView& view_;
  state::ViewFile& file_;
  state::State& state_;
};

/// Ends the held reviews that name these sources, or removes all without a trace.
void drop_doubts_on(state::State& state, const Serials& sources, bool decided_too);

Doubt doubt_in(const state::Review& review);

std::shared_ptr<ReviewKind> doubt_kind(SingleView& view);

}  // namespace reconciler::service::view
