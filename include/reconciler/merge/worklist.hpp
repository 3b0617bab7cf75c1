#pragma once

#include "reconciler/merge/group.hpp"

namespace reconciler::merge {

/// Hands out groups in batches, in rounds, until nothing more can merge.
///
/// A person can be in several groups. Once one of them has merged, the others wait for the next
/// round, and then come with the master in that person's place. The order never depends on the
/// size of the batches.
class Worklist {
 public:
  explicit Worklist(std::vector<Group> groups)
      : groups_(std::move(groups)), due_(groups_.size(), true) {}

  /// Up to `most` groups that share no member; none at the end.
  std::vector<Group> next(size_t most);
  /// The groups that are likely to come next.
  std::vector<Group> upcoming(size_t most) const;
  /// Tells it of a merge from the last batch.
  void merged(const std::string& key, const rdf::Terms& members, const rdf::Term& master);

 private:
  bool is_touched(const Group& group) const;
  void start_next_round();

  std::vector<Group> groups_;
  std::vector<bool> due_;  ///< Which of them this round takes.
  size_t position_ = 0;
  std::unordered_set<std::string> merged_keys_;
  rdf::TermMap<rdf::Term> masters_;  ///< Of everyone who merged in this round.
};

}  // namespace reconciler::merge
