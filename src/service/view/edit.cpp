#include "edit.hpp"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "../matching.hpp"
#include "constraints.hpp"
#include "neighbourhood.hpp"
#include "reconciler/telemetry/metrics.hpp"

namespace reconciler::service::view {
namespace {

std::vector<Doubt> doubts_in(const match::Clustering& clustering, const Batch& batch) {
  std::vector<Doubt> doubts;
  for (const match::DoubtfulPair& pair : clustering.doubtful) {
    doubts.emplace_back(std::minmax(batch[pair.first].serial, batch[pair.second].serial));
  }
  return doubts;
}

}  // namespace

Regrouping regroup(state::ViewFile& file, match::Settings settings,
                   const std::function<void()>& pause) {
  const Batch batch([&](const auto& visit) { file.sources.each(visit); });
  for (const std::string& field : batch.id_fields()) {
    settings.roles.push_back({field, match::Role::Id});
  }
  match::Run run = run_obeying(file.decisions.list(), batch.members());
  run.progress = [&](std::string_view /*stage*/, double /*done*/) { pause(); };
  const match::Matching matching = match::match(batch.records(), settings, run);
  match::Report report = match::report(batch.records(), matching, settings);
  for (const match::Rule& rule : settings.never_differ) {
    if (batch.records().find(rule.column)) continue;
    report.warnings.push_back(
        fmt::format("No source has a field '{}', which match.never_differ names.", rule.column));
  }
  return {matching.model, batch.members(), matching.clustering.members(),
          doubts_in(matching.clustering, batch), std::move(report)};
}

Edit::Edit(SingleView& view)
    : file(view.writer_), shared(view.work.state), view_(view), catalog_(view.catalog()) {}

void Edit::run(SingleView& view, const std::function<void(Edit&)>& work) {
  static const telemetry::Gauge kSources("reconciler_sources", "Sources in the single view");
  const std::lock_guard lock(view.writing_);
  Edit edit(view);
  edit.file.outbox.deliver(edit.shared);  // A crash or a full disk may have kept it.
  edit.file.database.transaction([&] {
    work(edit);
    edit.file.outbox.put(edit.events_);
  });
  {
    const std::lock_guard catalog_lock(view.catalog_mutex_);
    std::swap(view.catalog_, edit.catalog_);
  }
  kSources.set(edit.file.tally().sources);
  edit.file.outbox.deliver(edit.shared);
  for (const auto& step : edit.afterwards_) step();
}

void Edit::touch(const Serials& sources) {
  if (view_.missed_by_sweep_) view_.missed_by_sweep_->insert(sources.begin(), sources.end());
}

void Edit::place(const state::Source& source) {
  catalog_->add(source);
  regroup_around({source.serial}, {.leaving = {source.serial}});
}

void Edit::regroup_around(const Serials& sources, const Precedence& precedence) {
  std::vector<state::Source> seeds;
  for (const Serial serial : sources) seeds.push_back(file.sources.find(serial).value());
  const Neighbourhood near(file, *catalog_, view_.settings, std::move(seeds));
  Succession(near.batch.members(), near.clustering.members(), precedence).apply(file.masters);
  touch(near.serials);
  afterwards([this, all = near.serials, doubts = doubts_in(near.clustering, near.batch)] {
    renew_doubts_among(shared, all, doubts);
  });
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
  Regrouping result = regroup(file, view_.settings, [] {});
  adopt(result, std::move(result.groups), nullptr);
  catalog_ = std::make_shared<Catalog>(result.model, view_.settings.master, file, [] {});
  afterwards([this, doubts = std::move(result.doubts)] {
    end_sweep();
    renew_all_doubts(shared, doubts);
  });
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

  std::vector<Doubt> doubts = result.doubts;
  std::erase_if(doubts, [&](const Doubt& doubt) {
    return missed.contains(doubt.first) || missed.contains(doubt.second);
  });
  afterwards([this, doubts] { renew_all_doubts(shared, doubts); });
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
