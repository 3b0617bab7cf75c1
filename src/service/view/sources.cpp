// Adding, replacing and deleting sources.

#include <thread>

#include "edit.hpp"
#include "posted.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/view/reading.hpp"
#include "reconciler/telemetry/metrics.hpp"

namespace reconciler::service::view {
namespace {

/// Up to this many sources, learning again is quick enough to do for each of them.
constexpr int64_t kAlwaysLearnUpTo = 100;
/// Placing one source in this many takes about as long as regrouping them all.
constexpr int64_t kPlacedShare = 20;
/// A model is outdated by one change for this many of the sources that it was learned from.
constexpr int64_t kOutdatingShare = 4;
constexpr state::Time kPurgePatience = 5 * state::kSecond;

/// Returns whether any is new.
bool add_fields(state::SourceTable& sources, const std::vector<std::string>& names) {
  std::set<std::string> known;
  for (const std::string& name : sources.fields()) known.insert(field_key(name));
  const size_t before = known.size();
  for (const std::string& name : names) {
    if (!known.insert(field_key(name)).second) continue;
    if (known.size() > kMaxFields) {
      throw Error(Fault::TooLarge, "With '{}' the sources would have over {} different fields",
                  name, kMaxFields);
    }
    if (name.size() > kMaxIdBytes) {
      throw Error(Fault::TooLarge, "A field's name is over {} bytes", kMaxIdBytes);
    }
    sources.add_field(name);
  }
  return known.size() > before;
}

/// Returns the serials of those that are new or changed.
Serials store_posted(Edit& edit, const Posted& posted, Receipt& receipt) {
  Serials changed, replaced;
  const bool is_first = edit.file.tally().sources == 0;
  size_t position = 0;
  posted.each([&](state::Source&& source) {
    ++position;
    if (const auto old = is_first ? std::nullopt : edit.file.sources.find(source.id)) {
      if (old->document == source.document && old->system == source.system) return;
      if (!old->system.empty() && !source.system.empty() && old->system != source.system) {
        throw Error(Fault::Conflict,
                    "Record {} has the id of a source from '{}'; give each system's ids a prefix",
                    position, old->system);
      }
      replaced.push_back(source.serial = old->serial);
    }
    changed.push_back(edit.file.sources.put(source));
  });
  receipt.replaced = std::ssize(replaced);
  receipt.added = std::ssize(changed) - receipt.replaced;
  receipt.unchanged = std::ssize(posted) - std::ssize(changed);
  // Nobody should accept a pair that has changed since they saw it.
  edit.afterwards(
      [&edit, replaced] { drop_doubts_on(edit.shared, replaced, /*decided_too=*/false); });
  return changed;
}

void put_posted(Edit& edit, const Posted& posted, Receipt& receipt) {
  const bool has_new_fields = add_fields(edit.file.sources, posted.fields());
  const Serials changed = store_posted(edit, posted, receipt);
  if (changed.empty()) return;
  state::ViewFile::Tally tally = edit.file.tally();
  const bool may_regroup = tally.sources == 0 || !edit.awaits_consent();
  tally.sources += receipt.added;
  tally.changes += std::ssize(changed);
  edit.file.set_tally(tally);
  const bool is_quicker =
      tally.sources <= kAlwaysLearnUpTo || std::ssize(changed) * kPlacedShare >= tally.sources;
  if (may_regroup && is_quicker) return edit.regroup_all();
  for (const Serial serial : changed) edit.place(edit.file.sources.find(serial).value());
  if (!may_regroup) return;
  const auto learned_from = static_cast<int64_t>(edit.catalog().model.learned_from());
  if (has_new_fields || tally.changes * kOutdatingShare >= learned_from) edit.ask_for_sweep();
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

void count_sources(const std::string& change, int64_t count) {
  telemetry::Counter("reconciler_source_changes_total", "Sources written", {{"change", change}})
      .add(count);
}

}  // namespace

Receipt put_sources(SingleView& view, const Upload& upload) {
  const Posted posted(upload);
  Receipt receipt{.warnings = posted.reader().warnings()};
  Edit::run(view, [&](Edit& edit) {
    put_posted(edit, posted, receipt);
    for (size_t row = 0; row < std::min(posted.size(), kMostListed); ++row) {
      receipt.placed.emplace_back(posted.id(row), require_source(edit.file, posted.id(row)).master);
    }
  });
  count_sources("added", receipt.added);
  count_sources("replaced", receipt.replaced);
  return receipt;
}

void delete_source(SingleView& view, std::string_view id) {
  // This may repeat a request whose purge a reader prevented, and 404 must mean that it is gone.
  if (!view.reader.sources.find(id)) purge_deleted(view);
  Edit::run(view, [&](Edit& edit) {
    state::ViewFile& file = edit.file;
    const state::Source source = require_source(file, id);
    Serials others = file.masters.members(source.master);
    std::erase(others, source.serial);
    if (others.empty()) {
      for (const auto& pin : file.decisions.pins_of(source.master)) file.decisions.remove(pin.id);
      file.masters.remove(source.master);
    } else {
      file.masters.replace_heir(source.serial, others.front());
    }
    drop_decisions_on(edit, source.serial);
    edit.record({.action = "erase", .members = {source.id}});
    file.sources.remove(source.serial);
    file.set_tally({file.tally().sources - 1, file.tally().changes});
    edit.touch({source.serial});
    edit.afterwards([&edit, serial = source.serial] {
      drop_doubts_on(edit.shared, {serial}, /*decided_too=*/true);
    });
    if (!others.empty()) edit.regroup_around(others);
  });
  count_sources("deleted", 1);
  purge_deleted(view);
}

}  // namespace reconciler::service::view
