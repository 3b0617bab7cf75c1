#pragma once

#include <set>

#include "reconciler/match/settings.hpp"
#include "reconciler/service/view/running_imports.hpp"
#include "reconciler/service/work/workspace.hpp"
#include "reconciler/state/view_file.hpp"

/// Source records, and the masters that they add up to. docs/single-view.md has the rules.
namespace reconciler::service::view {

using state::Serial;
using state::Serials;

struct Catalog;

/// The use cases in this folder are functions of it, and may be called on any thread.
class SingleView {
 public:
  /// Opens its file, indexes it, and defines its kinds of job and of review.
  SingleView(Workspace& shared, match::Settings rules);

  /// Null before the first source.
  std::shared_ptr<Catalog> catalog() const;
  /// Those of the settings, completed with what the sources show.
  match::MasterRules master_rules() const;

  Workspace& work;
  const match::Settings settings;
  const std::filesystem::path path;
  /// Shows what has been committed, and never waits for a write.
  state::ViewFile reader;
  RunningImports running_imports;

 private:
  friend class Edit;

  state::ViewFile writer_;

  std::mutex writing_;
  /// The sources that were written since a running sweep began to read. Nothing if none runs, or
  /// if everything has been regrouped since.
  std::optional<std::set<Serial>> missed_by_sweep_;
  int64_t last_asked_sweep_ = 0;
  bool owes_events_ = true;  ///< Whether the outbox may have some that the history lacks.

  mutable std::mutex catalog_mutex_;
  std::shared_ptr<Catalog> catalog_;
};

/// Starts a job that learns the model again and regroups every source. Returns its id.
int64_t submit_sweep(SingleView& view, bool dry_run, const std::string& trigger);

}  // namespace reconciler::service::view
