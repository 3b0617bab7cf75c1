#pragma once

#include "reconciler/state/state.hpp"

namespace reconciler::service {

inline constexpr std::string_view kLookalikeReview = "look-alike";
inline constexpr std::string_view kDecidedBefore = "decided-before";
inline constexpr std::string_view kNewEvidence = "new-evidence";

/// Where a group stands with its reviews.
enum class Standing {
  Open,
  Held,           ///< For a reason that a sweep weighs afresh.
  Undone,         ///< Held until somebody asks for it.
  PartlyDecided,  ///< A decision keeps some of its members apart, or knew less than there is now.
  Rejected,
};

/// A decision, in the names that its members have by now.
struct Verdict {
  state::Review review;
  rdf::Terms living;           ///< For each of the review's members.
  rdf::TermMap<size_t> parts;  ///< It keeps those apart whose numbers differ.
};

/// What people have decided about a group, whatever its members were called at the time.
class Verdicts {
 public:
  /// `kind` is that of the group's review. `planned` shows the merges that the journal has yet to
  /// hear of, as in a dry run.
  Verdicts(state::State& state, const merge::Profile& profile, std::string_view kind,
           const merge::Plan& group, const merge::Snapshot* planned = nullptr);

  Standing standing() const { return standing_; }
  /// Why a group that is `PartlyDecided` is held.
  merge::Hold hold() const;
  /// Those that keep members apart, or people who have the group's key.
  const std::vector<Verdict>& all() const { return verdicts_; }
  /// Their ids.
  std::string version() const;

 private:
  std::vector<Verdict> verdicts_;
  Standing standing_ = Standing::Open;
  bool has_new_evidence_ = false;
};

/// The merges that accepting this review made, whether or not they are still in effect.
state::Entries merges_of(state::Journal& journal, const state::Review& review);

/// A snapshot of nothing but these members and records, after a change.
merge::Snapshot snapshot_of(const merge::Profile& profile, const rdf::Terms& members,
                            rdf::Quads records, const rdf::Change& change = {});

}  // namespace reconciler::service
