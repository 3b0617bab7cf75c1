#pragma once

#include <unordered_map>

#include "edit.hpp"
#include "erasure.hpp"
#include "posted.hpp"

namespace reconciler::service::view {

/// Decides for each posted record which source it is, and stores it.
class Intake {
 public:
  Intake(Edit& edit, const Posted& posted, Receipt& receipt);

  /// Throws `Conflict` where that would lose somebody, or a steward's work.
  void take(state::Source source, size_t row);
  /// Completes the tally and the receipt's warnings. Returns the sources that are new or changed.
  Serials finish();

 private:
  Change store(state::Source& source, size_t row);
  Change replace(const state::Source& old, state::Source& source, size_t row);
  void put(state::Source& source);
  std::string id_for(const std::string& document);
  std::optional<state::Source> find_old(state::Source& source);
  bool is_earlier_state(const state::Source& old, const state::Source& source);
  bool is_erased(const state::Source& source, size_t row, bool is_new);
  void make_way(const state::Source& old, size_t row);

  Edit& edit_;
  state::ViewFile& file_;
  const Posted& posted_;
  Receipt& receipt_;
  const bool has_erasures_ = !file_.erasures.is_empty();
  const bool has_freed_ids_ = !file_.freed_ids.is_empty();
  std::vector<bool> erased_tags_;  ///< Empty for a few records, which are looked up sooner.
  std::optional<PersonMarks> persons_;
  const bool was_empty_ = file_.tally().sources == 0;
  std::string renaming_;
  std::unordered_map<uint64_t, uint32_t> copies_;  ///< Of each record without an id, so far.
  int64_t added_ = 0;
  Serials changed_;
  Serials replaced_;
  std::vector<std::string> taken_over_;  ///< The ids that someone else has now.
  std::vector<std::string> unclaimed_;   ///< Those without a system that stay beside a record.
  std::vector<std::string> left_out_;    ///< Those of the records that were erased.
  std::vector<std::string> kept_;        ///< The ids of those with corrections that stay.
  std::vector<std::string> lost_;        ///< And of those with corrections that give way.
};

}  // namespace reconciler::service::view
