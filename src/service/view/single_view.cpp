#include "reconciler/service/view/single_view.hpp"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "../matching.hpp"
#include "edit.hpp"
#include "reconciler/base/error.hpp"
#include "take_back.hpp"

namespace reconciler::service::view {
namespace {

const std::string kSweepKind = "single-view";
constexpr int64_t kSweepsWithPlans = 10;

void report_changes(SingleView& view, const Regrouping& result, state::Job& job, bool dry_run) {
  const Succession succession(result.members, result.groups);
  job.counts = {{"sources", result.members.size()}, {"groups", result.groups.size()},
                {"merged", succession.merged},      {"split", succession.split},
                {"moved", succession.moved},        {"held", result.doubts.size()}};
  if (!dry_run) return;
  Edit::run(view, [&](Edit& edit) {
    edit.file.plans.forget_up_to(edit.shared.jobs.newest_after(kSweepKind, kSweepsWithPlans));
    edit.file.plans.put(job.id, succession.plan());
  });
}

/// Reads, learns and indexes on a connection of its own, so that writes wait only at the end. It
/// holds no transaction while it learns, which would keep deleted sources from being overwritten.
void sweep_beside_writes(SingleView& view, JobRun& run) {
  const bool dry_run = run.options().at("dry_run");
  const auto pause = occasional_checkpoint(run);
  if (!dry_run) Edit::run(view, [](Edit& edit) { edit.begin_sweep(); });
  state::ViewFile file(view.path);
  run.job.total = 3 * file.tally().sources;
  if (run.job.total == 0) return;
  const Regrouping result = regroup(file, view.settings, pause);
  report_changes(view, result, run.job, dry_run);
  run.job.done = run.job.total * 2 / 3;
  if (!dry_run) {
    const auto catalog = std::make_shared<Catalog>(result.model, view.settings.master, file, pause);
    Edit::run(view, [&](Edit& edit) {
      const auto finish = [&] { edit.finish_sweep(result, catalog); };
      edit.record(
          {.action = "regroup", .job = run.job.id, .detail = Described(run.job.counts).dump()});
      // One that imports have asked for is taken back with the last of them.
      if (run.job.trigger == "growth") return edit.file.history.extend(finish);
      nlohmann::json counts = run.job.counts;
      counts["job"] = id_or_null(run.job.id);
      state::Import regrouping{.kind = state::ImportKind::Regrouping, .counts = counts.dump()};
      edit.as_import(regrouping, finish);
    });
  }
  run.job.done = run.job.total;
}

void sweep_view(SingleView& view, JobRun& run) {
  const auto end = [&] { Edit::run(view, [](Edit& edit) { edit.end_sweep(); }); };
  try {
    sweep_beside_writes(view, run);
  } catch (...) {
    end();
    throw;
  }
  end();
}

std::optional<match::Model> stored_model(state::ViewFile& file) try {
  return match::Model::load(file.model());
} catch (const Error& error) {
  if (error.fault() != Fault::BadInput) throw;
  return std::nullopt;
}

/// With the roles and nicknames of an earlier version's model, whose own judgement is not trusted.
match::Model relearned(const match::Model& old, state::ViewFile& file, match::Settings settings) {
  if (old.is_distance_rule()) return old;
  // It took a relative's name for the record's own, so whose a name is, is inferred anew.
  std::vector<match::ColumnRole> roles = old.roles();
  std::erase_if(roles, [](const match::ColumnRole& it) {
    using enum match::Role;
    return it.role == FullName || it.role == GivenName || it.role == FamilyName;
  });
  settings.roles.insert(settings.roles.begin(), roles.begin(), roles.end());
  settings.nicknames = old.nicknames();
  settings.distance_rule.reset();
  return regroup(file, std::move(settings), [] {}).model;
}

}  // namespace

SingleView::SingleView(Workspace& shared, match::Settings rules)
    : work(shared),
      settings(std::move(rules)),
      path(work.folder / "single-view.db"),
      reader(path),
      writer_(path) {
  if (const auto model = stored_model(reader)) {
    catalog_ = std::make_shared<Catalog>(
        model->is_outdated() ? relearned(*model, reader, settings) : *model, settings.master,
        reader, [] {});
    catalog_->is_stand_in = model->is_outdated();
    return_freed_memory(reader.tally().sources);
  }
  Edit::run(*this, [&](Edit& edit) {
    edit.afterwards([&] { Doubts(*this, edit.file).catch_up(); });
    if (edit.awaits_consent()) {
      spdlog::warn(
          "An earlier version grouped the single view, and may have joined different people. See "
          "what would change with POST /sweep?dry-run, and apply it with POST /sweep");
    }
    // A crash has come between a write and the reviews of its doubtful pairs.
    if (catalog_ && edit.file.owes_reviews()) {
      edit.renew_doubts();
      edit.afterwards([&edit] { edit.file.set_owes_reviews(false); });
    }
    if (catalog_ || edit.file.tally().sources == 0) return;
    spdlog::warn("The single view's model cannot be read, so it is learned again");
    edit.regroup_all();
  });
  work.jobs.define(kSweepKind, [this](JobRun& run) { sweep_view(*this, run); });
  work.jobs.define(kUndoImportKind, [this](JobRun& run) { undo_import(*this, run); });
  work.reviews.define(kDoubtKind, doubt_kind(*this));
}

std::shared_ptr<Catalog> SingleView::catalog() const {
  const std::lock_guard lock(catalog_mutex_);
  return catalog_;
}

match::MasterRules SingleView::master_rules() const {
  const auto current = catalog();
  return current ? current->rules : settings.master;
}

int64_t submit_sweep(SingleView& view, bool dry_run, const std::string& trigger) {
  return view.work.jobs.submit(kSweepKind, {{"dry_run", dry_run}}, trigger);
}

}  // namespace reconciler::service::view
