#include "edit.hpp"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "../matching.hpp"
#include "neighbourhood.hpp"
#include "reconciler/telemetry/call.hpp"
#include "reconciler/telemetry/metrics.hpp"

namespace reconciler::service::view {
namespace {

constexpr state::Time kImportsKeptFor = 30 * state::kDay;

/// Those of the pairs that are in two masters.
std::vector<Doubt> open_among(std::vector<Doubt> doubts, state::MasterTable& masters) {
  std::erase_if(doubts, [&](const Doubt& doubt) {
    return masters.master_of(doubt.first) == masters.master_of(doubt.second);
  });
  return doubts;
}

std::vector<state::Source> existing(state::ViewFile& file, const Serials& serials) {
  std::vector<state::Source> sources;
  for (const Serial serial : serials) {
    if (auto source = file.sources.find(serial)) sources.push_back(std::move(*source));
  }
  return sources;
}

}  // namespace

Edit::Edit(SingleView& view)
    : file(view.writer_), shared(view.work.state), view_(view), catalog_(view.catalog()) {}

void Edit::run(SingleView& view, const std::function<void(Edit&)>& work) {
  static const telemetry::Gauge kSources("reconciler_sources", "Sources in the single view");
  const std::lock_guard lock(view.writing_);
  Edit edit(view);
  edit.deliver_events();  // A crash or a full disk may have kept some.
  edit.tidy_catalog();
  edit.file.database.transaction([&] {
    work(edit);
    edit.file.outbox.put(edit.events_);
    view.owes_events_ = !edit.events_.empty();
    if (!edit.doubts.empty()) edit.file.set_owes_reviews(true);
  });
  if (edit.catalog_) edit.catalog_->read_masters(edit.file, edit.touched_);
  edit.swap_catalog();
  kSources.set(edit.file.tally().sources);
  edit.deliver_events();
  drop_doubts_on(edit.shared, edit.removed, /*decided_too=*/true);
  for (const auto& step : edit.afterwards_) step();
  if (!edit.doubts.empty()) edit.file.set_owes_reviews(false);
  if (std::exchange(edit.catalog_, nullptr) != view.catalog()) {
    return_freed_memory(edit.file.tally().sources);
  }
}

void Edit::tidy_catalog() {
  if (!catalog_ || !catalog_->is_cluttered(file.tally().sources)) return;
  const auto tidy = std::make_shared<Catalog>(catalog_->model, view_.settings.master, file, pause);
  tidy->is_stand_in = catalog_->is_stand_in;
  catalog_ = tidy;
  swap_catalog();
  catalog_ = tidy;
}

void Edit::swap_catalog() {
  const std::lock_guard lock(view_.catalog_mutex_);
  std::swap(view_.catalog_, catalog_);
}

void Edit::deliver_events() {
  if (view_.owes_events_) file.outbox.deliver(shared);
  view_.owes_events_ = false;
}

void Edit::as_import(state::Import& import, const std::function<void()>& work) {
  import.actor = telemetry::current_call().actor;
  file.history.forget_before(state::now() - kImportsKeptFor);
  file.history.record(import, work);
}

void Edit::touch(const Serials& sources) {
  touched_.insert(touched_.end(), sources.begin(), sources.end());
  if (view_.missed_by_sweep_) view_.missed_by_sweep_->insert(sources.begin(), sources.end());
}

void Edit::place(const state::Source& source) {
  catalog_->add(source);
  regroup_around({source.serial}, {.leaving = {source.serial}});
}

void Edit::regroup_around(const Serials& sources, const Precedence& precedence) {
  const Neighbourhood near(file, *catalog_, view_.settings, existing(file, sources));
  Succession(near.batch.members(), near.clustering.members(), precedence).apply(file.masters);
  touch(near.serials);
  const std::vector<Doubt> found = doubts_in(near.clustering, near.batch);
  doubts.insert(doubts.end(), found.begin(), found.end());
  afterwards([this, all = near.serials, found] { Doubts(view_, file).renew_among(all, found); });
}

void Edit::unite(int64_t survivor, int64_t other) {
  const Serials moving = file.masters.members(other);
  for (const Serial source : moving) file.masters.assign(source, survivor);
  file.masters.retire(other, moving.front());
  touch(view_.missed_by_sweep_ ? file.masters.members(survivor) : moving);
  afterwards([this, moving] { Doubts(view_, file).renew_among(moving, {}); });
}

void Edit::adopt(const Regrouping& result, std::vector<Rows> groups,
                 std::shared_ptr<Catalog> catalog) {
  Succession(result.members, std::move(groups)).apply(file.masters);
  const auto master_of = [&](uint32_t row) {
    const int64_t master = file.masters.master_of(result.members[row].serial);
    return master == 0 ? nlohmann::ordered_json() : nlohmann::ordered_json(std::to_string(master));
  };
  auto report = describe_report(result.report, result.model, view_.settings, "master", master_of);
  report["warnings"] = result.report.warnings;
  for (const std::string& warning : result.report.warnings)
    spdlog::warn("Single view: {}", warning);
  file.set_model(result.model.save(), report.dump());
  file.set_tally({.sources = file.tally().sources});
  catalog_ = std::move(catalog);
}

void Edit::regroup_all() {
  Regrouping result = regroup(file, view_.settings, pause, progress);
  progress("indexing", 0);
  adopt(result, std::move(result.groups), nullptr);
  doubts = result.doubts;
  if (is_dry_run) return;
  result.members = std::vector<Batch::Member>();
  return_freed_memory(file.tally().sources);
  catalog_ = std::make_shared<Catalog>(result.model, view_.settings.master, file, pause);
  afterwards([this, found = std::move(result.doubts)] {
    end_sweep();
    Doubts(view_, file).renew_all(found);
  });
}

void Edit::reindex() {
  const std::string saved = file.model();
  catalog_ = saved.empty() ? nullptr
                           : std::make_shared<Catalog>(match::Model::load(saved),
                                                       view_.settings.master, file, pause);
  afterwards([this] { end_sweep(); });
}

void Edit::renew_doubts() {
  std::vector<Doubt> found;
  if (file.tally().sources > 0) {
    found = find_doubts(file, awaits_consent() ? catalog_->model : match::Model::load(file.model()),
                        view_.settings, pause);
    return_freed_memory(file.tally().sources);
  }
  afterwards(
      [this, held = open_among(found, file.masters)] { Doubts(view_, file).renew_all(held); });
}

void Edit::renew_doubts_around(const Serials& sources) {
  std::vector<state::Source> seeds = existing(file, sources);
  if (seeds.empty()) return;
  const Neighbourhood near(file, *catalog_, view_.settings, std::move(seeds));
  touch(near.serials);
  const auto held = open_among(doubts_in(near.clustering, near.batch), file.masters);
  afterwards([this, all = near.serials, held] { Doubts(view_, file).renew_among(all, held); });
}

void Edit::finish_sweep(const Regrouping& result, std::shared_ptr<Catalog> catalog) {
  if (!view_.missed_by_sweep_) return;
  const std::set<Serial> missed = std::move(*view_.missed_by_sweep_);
  end_sweep();
  std::vector<Rows> groups = result.groups;
  for (Rows& group : groups) {
    std::erase_if(group, [&](uint32_t row) { return missed.contains(result.members[row].serial); });
  }
  std::erase_if(groups, [](const Rows& group) { return group.empty(); });
  adopt(result, std::move(groups), std::move(catalog));
  catalog_->read_masters(file);

  std::vector<Doubt> held = result.doubts;
  std::erase_if(held, [&](const Doubt& doubt) {
    return missed.contains(doubt.first) || missed.contains(doubt.second);
  });
  afterwards([this, held] { Doubts(view_, file).renew_all(held); });
  for (const Serial serial : missed) {
    if (const auto source = file.sources.find(serial)) place(*source);
  }
  for (const state::Decision& decision : file.decisions.list()) {
    if (decision.kind == state::DecisionKind::Pin) catalog_->add_pin(file, decision);
  }
}

bool Edit::awaits_consent() const { return catalog_ && catalog_->is_stand_in; }

void Edit::ask_for_sweep() {
  afterwards([this] {
    const auto last = shared.jobs.find(view_.last_asked_sweep_);
    if (last && !last->has_ended()) return;
    view_.last_asked_sweep_ = submit_sweep(view_, /*dry_run=*/false, "growth");
  });
}

}  // namespace reconciler::service::view
