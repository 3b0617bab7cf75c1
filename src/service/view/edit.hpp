#pragma once

#include "catalog.hpp"
#include "regrouping.hpp"
#include "succession.hpp"

namespace reconciler::service::view {

/// The one way to write the single view: one transaction, while other writers wait.
class Edit {
 public:
  static void run(SingleView& view, const std::function<void(Edit&)>& work);

  state::ViewFile& file;
  state::State& shared;  ///< Has the reviews.
  bool has_catalog() const { return catalog_ != nullptr; }
  Catalog& catalog() { return *catalog_; }
  const match::Settings& settings() const { return view_.settings; }

  /// Called now and then during long work. It cancels the edit by throwing.
  std::function<void()> pause = [] {};
  StageProgress progress = [](std::string_view /*stage*/, double /*share*/) {};
  bool is_dry_run = false;    ///< It will be rolled back, and so needs no new catalog.
  Serials removed;            ///< Sources whose reviews must go.
  Serials left_behind;        ///< Those that they shared a master with.
  std::vector<Doubt> doubts;  ///< The pairs that this edit has found doubtful.

  /// Runs `work`, and keeps what it overwrites so that it can be taken back.
  void as_import(state::Import& import, const std::function<void()>& work);

  /// For the history, and for the review that it decides. It commits with this edit.
  void record(state::Event event) { events_.push_back(std::move(event)); }
  /// The reviews are in another file, so they change only once this edit is durable.
  void afterwards(std::function<void()> step) { afterwards_.push_back(std::move(step)); }

  /// Indexes a stored source, and regroups it with the masters that it may belong to.
  void place(const state::Source& source);
  /// Groups the `Neighbourhood` of these sources anew.
  void regroup_around(const Serials& sources, const Precedence& precedence = {});
  /// Makes two masters one, and moves no other source.
  void unite(int64_t survivor, int64_t other);
  void regroup_all();
  /// Holds the pair of a review that this edit withdraws.
  void ask_again(int64_t review) {
    afterwards([this, review] { Doubts(view_, file).ask_again(review); });
  }
  /// Makes the catalog anew from the file's model, and moves no source.
  void reindex();
  /// Makes the held pairs those that the file's model doubts, and moves no source.
  void renew_doubts();
  /// The same in the `Neighbourhood` of those of these sources that exist.
  void renew_doubts_around(const Serials& sources);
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
  /// Notes that these may have another master now, or none.
  void touch(const Serials& sources);
  int64_t touched() const { return std::ssize(touched_); }

 private:
  explicit Edit(SingleView& view);

  /// Replaces a cluttered catalog by one of the same model. Over time that costs a few times what
  /// it took to add the clutter.
  void tidy_catalog();
  /// Gives the view this edit's catalog, and takes the view's.
  void swap_catalog();
  void deliver_events();
  void adopt(const Regrouping& result, std::vector<Rows> groups, std::shared_ptr<Catalog> catalog);

  SingleView& view_;
  std::shared_ptr<Catalog> catalog_;
  Serials touched_;
  std::vector<std::function<void()>> afterwards_;
  state::Events events_;
};

}  // namespace reconciler::service::view
