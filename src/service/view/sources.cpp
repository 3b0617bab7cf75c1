#include "sources.hpp"

#include <thread>

#include "erasure.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/view/reading.hpp"
#include "reconciler/service/view/writing.hpp"
#include "reconciler/telemetry/metrics.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::view {
namespace {

/// Up to this many sources, learning again is quick enough to do for each of them.
constexpr int64_t kAlwaysLearnUpTo = 100;
/// Placing one source in this many takes about as long as regrouping them all.
constexpr int64_t kPlacedShare = 80;
/// So does placing sources whose neighbourhoods add up to this many times all of them.
constexpr int64_t kMostTouchedShare = 2;
/// A model is outdated by one change for this many of the sources that it was learned from.
constexpr int64_t kOutdatingShare = 4;
constexpr state::Time kPurgePatience = 5 * state::kSecond;

bool holds(const Batch& batch, const state::Decision& pin) {
  const auto column = batch.records().find(pin.field);
  const std::string value = text::fold_words(pinned_text(pin));
  for (uint32_t row = 0; column && !value.empty() && row < batch.size(); ++row) {
    if (text::fold_words(batch.records().cell(row, *column)) == value) return true;
  }
  return false;
}

/// The source in each state that the file has of it.
std::vector<state::Source> versions_of(state::ViewFile& file, const state::Source& source) {
  std::vector versions = {source};
  file.sources.each_former(source, [&](state::Source&& former) {
    if (former.serial == source.serial) versions.push_back(std::move(former));
  });
  if (!source.uncorrected.empty()) {
    versions.push_back(source);
    versions.back().document = source.uncorrected;
  }
  return versions;
}

/// Removes the decisions that say nothing without this source.
void drop_decisions_on(Edit& edit, Serial source) {
  for (const state::Decision& decision : edit.file.decisions.naming({source})) {
    edit.file.decisions.erase_note(decision.id);
    if (decision.sources != Serials{source} && decision.others != Serials{source}) continue;
    edit.file.decisions.remove(decision.id);
    edit.afterwards([&edit, review = decision.review] { edit.shared.reviews.remove(review); });
  }
}

/// Waits for readers such as a sweep, and lets other writes through between its attempts.
void purge_deleted(SingleView& view) {
  const state::Time deadline = state::now() + kPurgePatience;
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    try {
      return Edit::run(view, [](Edit& edit) {
        edit.afterwards([&edit] {
          edit.file.database.purge();
          edit.shared.database.purge();
        });
      });
    } catch (const Error& error) {
      if (error.fault() != Fault::Unavailable || state::now() >= deadline) throw;
    }
  }
}

/// An import that was taken back leaves the events that name its sources, with their pinned values.
void erase_events_of_absent(SingleView& view, const std::string& id) {
  Edit::run(view, [&](Edit& edit) {
    const state::EventSearch naming{.about = state::Concern{.sources = {id}}, .limit = 1};
    if (edit.file.sources.find(id) || edit.shared.history.search(naming).empty()) return;
    edit.record({.action = "erase", .members = {id}});
  });
}

}  // namespace

void count_sources(const std::string& change, int64_t count) {
  telemetry::Counter("reconciler_source_changes_total", "Sources written", {{"change", change}})
      .add(count);
}

std::string uncorrected_after(const state::Source& old, const std::string& document) {
  const std::string& original = old.uncorrected.empty() ? old.document : old.uncorrected;
  return document == original ? "" : original;
}

void settle(Edit& edit, const Serials& changed, bool has_new_fields) {
  state::ViewFile& file = edit.file;
  state::ViewFile::Tally tally = file.tally();
  const auto written = std::ssize(changed) + std::ssize(edit.removed);
  if (written == 0 || tally.sources == 0) return;
  const bool may_regroup = tally.sources == std::ssize(changed) || !edit.awaits_consent();
  tally.changes += std::ssize(changed);
  file.set_tally(tally);
  const bool is_quicker =
      tally.sources <= kAlwaysLearnUpTo || written * kPlacedShare >= tally.sources;
  if (may_regroup && is_quicker) return edit.regroup_all();
  double placed = 0;
  for (const Serial serial : changed) {
    edit.progress("placing", placed++ / static_cast<double>(changed.size()));
    edit.pause();
    // Many records of one large master would each regroup all of it.
    if (may_regroup && edit.touched() > kMostTouchedShare * tally.sources)
      return edit.regroup_all();
    edit.place(file.sources.find(serial).value());
  }
  for (const Serial serial : edit.left_behind) {
    if (file.masters.master_of(serial) != 0) edit.regroup_around({serial});
  }
  if (!may_regroup) return;
  const auto learned_from = static_cast<int64_t>(edit.catalog().model.learned_from());
  if (has_new_fields || tally.changes * kOutdatingShare >= learned_from) edit.ask_for_sweep();
}

void drop_pins_from(state::ViewFile& file, const state::Source& source) {
  std::set<int64_t> masters = {source.master};
  for (const state::Decision& decision : file.decisions.naming({source.serial})) {
    for (const Serials& side : {decision.sources, decision.others}) {
      for (const Serial serial : side) masters.insert(file.masters.master_of(serial));
    }
  }
  masters.erase(0);
  for (const int64_t master : masters) {
    const state::Decisions pins = file.decisions.pins_of(master);
    if (pins.empty()) continue;
    const Batch versions(versions_of(file, source));
    const Batch others([&](const auto& visit) {
      file.sources.each_of_master(master, [&](state::Source&& other) {
        if (other.serial != source.serial) visit(std::move(other));
      });
    });
    for (const state::Decision& pin : pins) {
      if (holds(versions, pin) && !holds(others, pin)) file.decisions.remove(pin.id);
    }
  }
}

void remove_source(Edit& edit, const state::Source& source) {
  state::ViewFile& file = edit.file;
  Serials others = file.masters.members(source.master);
  std::erase(others, source.serial);
  if (others.empty()) {
    for (const auto& pin : file.decisions.pins_of(source.master)) file.decisions.remove(pin.id);
    file.masters.remove(source.master);
  } else {
    file.masters.replace_heir(source.serial, others.front());
    edit.left_behind.push_back(others.front());
  }
  drop_decisions_on(edit, source.serial);
  file.sources.remove(source.serial);
  file.set_tally({file.tally().sources - 1, file.tally().changes});
  edit.touch({source.serial});
  edit.removed.push_back(source.serial);
}

void delete_source(SingleView& view, std::string_view id, bool erase) {
  // This may repeat a request whose purge a reader prevented, and 404 must mean that it is gone.
  if (!view.reader.sources.find(id)) {
    erase_events_of_absent(view, std::string(id));
    purge_deleted(view);
  }
  Edit::run(view, [&](Edit& edit) {
    state::ViewFile& file = edit.file;
    const state::Source source = require_source(file, id);
    if (erase) remember_erasure(file, edit.catalog().model, versions_of(file, source));
    edit.record({.action = "erase", .members = {source.id}});
    drop_pins_from(file, source);
    file.sources.remove_former(source);
    file.freed_ids.add(source.id, source.system);
    remove_source(edit, source);
    if (!edit.left_behind.empty()) edit.regroup_around(file.masters.members(source.master));
  });
  count_sources("deleted", 1);
  purge_deleted(view);
}

}  // namespace reconciler::service::view
