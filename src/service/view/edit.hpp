#pragma once

#include "catalog.hpp"
#include "doubts.hpp"
#include "reconciler/match/report.hpp"
#include "succession.hpp"

namespace reconciler::service::view {

/// Every source, grouped by a model that was learned from them all.
struct Regrouping {
  match::Model model;
  std::vector<Batch::Member> members;
  std::vector<Rows> groups;
  std::vector<Doubt> doubts;
  match::Report report;
};

/// Calls `pause` now and then.
Regrouping regroup(state::ViewFile& file, match::Settings settings,
                   const std::function<void()>& pause);

/// The one way to write the single view: one transaction, while other writers wait.
class Edit {
 public:
  static void run(SingleView& view, const std::function<void(Edit&)>& work);

  state::ViewFile& file;
  state::State& shared;  ///< Has the reviews.
  Catalog& catalog() { return *catalog_; }

  /// For the history, and for the review that it decides. It commits with this edit.
  void record(state::Event event) { events_.push_back(std::move(event)); }
  /// The reviews are in another file, so they change only once this edit is durable.
  void afterwards(std::function<void()> step) { afterwards_.push_back(std::move(step)); }

  /// Indexes a stored source, and regroups it with the masters that it may belong to.
  void place(const state::Source& source);
  /// Groups the `Neighbourhood` of these sources anew.
  void regroup_around(const Serials& sources, const Precedence& precedence = {});
  void regroup_all();
  /// Whether an earlier version made the masters. Regrouping them all may change many, so only a
  /// person starts that, who can see its dry run first.
  bool awaits_consent() const;
  /// Asks for a sweep, unless one that was asked for has yet to end.
  void ask_for_sweep();

  /// From here on, notes what a sweep that starts to read the file now may miss.
  void begin_sweep() { view_.missed_by_sweep_.emplace(); }
  void end_sweep() { view_.missed_by_sweep_.reset(); }
  /// Applies a sweep's result to the masters that were not written meanwhile, and places the
  /// sources of the others with its model.
  void finish_sweep(const Regrouping& result, std::shared_ptr<Catalog> catalog);
  void touch(const Serials& sources);

 private:
  explicit Edit(SingleView& view);

  void adopt(const Regrouping& result, std::vector<Rows> groups, std::shared_ptr<Catalog> catalog);

  SingleView& view_;
  std::shared_ptr<Catalog> catalog_;
  std::vector<std::function<void()>> afterwards_;
  state::Events events_;
};

}  // namespace reconciler::service::view
