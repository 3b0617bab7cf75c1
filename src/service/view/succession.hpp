#pragma once

#include "batch.hpp"

namespace reconciler::service::view {

/// What the cause of a regrouping says about who should keep an id.
struct Precedence {
  Serials leaving;       ///< Their master's id goes with them only if no other source stays.
  int64_t survivor = 0;  ///< Outlives the masters that it is merged with; else the oldest does.
};

/// Which master id each new group of sources gets. An id goes where most of its sources go.
class Succession {
 public:
  /// `groups` must hold all the sources of each master that it touches. The members must outlive
  /// it.
  Succession(const std::vector<Batch::Member>& members, std::vector<Rows> groups,
             const Precedence& precedence = {});

  void apply(state::MasterTable& masters) const;
  /// The groups that a source moves to.
  std::vector<state::PlannedMaster> plan() const;

  int64_t merged = 0;  ///< Masters whose id is retired.
  int64_t split = 0;   ///< Masters whose sources part.
  int64_t moved = 0;   ///< Sources that get another master.

 private:
  struct Claim {
    size_t group;
    size_t votes;
    Serial heir;
    bool contested = false;
  };

  void collect_claims(const Serials& leaving);
  int64_t fresh_id(state::MasterTable& masters, const Rows& group) const;

  const std::vector<Batch::Member>& members_;
  std::vector<Rows> groups_;
  std::map<int64_t, Claim> claims_;  ///< The best, by master.
  std::vector<int64_t> kept_;        ///< By group; 0 if it needs an id.
};

}  // namespace reconciler::service::view
