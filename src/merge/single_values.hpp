#pragma once

#include "draft.hpp"

namespace reconciler::merge {

/// `now` as a literal; or the first later second in which none of these resources was modified.
/// A store may hold two spellings of a moment as one value, and would delete both with the old one.
rdf::Term time_near(const Snapshot& snapshot, const rdf::Terms& resources, Moment now);

/// Keeps the time of modification and the profile's single-valued properties single.
class SingleValues {
 public:
  SingleValues(const Snapshot& snapshot, Plan& plan, Draft& draft, Moment now)
      : snapshot_(snapshot), plan_(plan), draft_(draft), now_(now) {}

  /// `line` is a successor and then, in order, those that it succeeds.
  void settle(const rdf::Terms& line, bool stamp);

 private:
  rdf::Quads statements(const rdf::Terms& line, const rdf::Term& predicate) const;
  void write_time(const rdf::Terms& line);
  void keep_first(const rdf::Terms& line, const rdf::Term& predicate);

  const Snapshot& snapshot_;
  Plan& plan_;
  Draft& draft_;
  Moment now_;
};

}  // namespace reconciler::merge
