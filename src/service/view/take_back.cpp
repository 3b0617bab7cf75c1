#include "take_back.hpp"

#include <nlohmann/json.hpp>

#include "../matching.hpp"
#include "neighbourhood.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/view/imports.hpp"
#include "sources.hpp"

namespace reconciler::service::view {
namespace {

state::Import require_import(state::ViewHistory& history, int64_t id) {
  auto import = history.find(id);
  if (!import) throw Error(Fault::NotFound, "There is no import {}", id);
  return std::move(*import);
}

void check_undoable(state::ViewHistory& history, const state::Import& import) {
  if (import.undone != 0) throw Error(Fault::Conflict, "Import {} is taken back", import.id);
  if (const int64_t later = history.overwriter_of(import)) {
    throw Error(Fault::Conflict, "Import {} has changed sources of import {}; take it back first",
                later, import.id);
  }
  if (import.kind == state::ImportKind::Regrouping && !history.is_last(import)) {
    throw Error(Fault::Conflict,
                "The view has changed since regrouping {}. Only later imports can make way for "
                "it, by being taken back",
                import.id);
  }
}

/// The history goes on naming its sources, so a stranger with such an id would inherit decisions.
void keep_ids_in_history(Edit& edit, const state::Import& import) {
  constexpr size_t kPerSearch = 10'000;
  const Serials added = edit.file.sources.added_by(import);
  for (size_t first = 0; first < added.size(); first += kPerSearch) {
    edit.pause();
    state::EventSearch naming{.about = state::Concern(), .limit = -1};
    for (size_t at = first; at < std::min(first + kPerSearch, added.size()); ++at)
      naming.about->sources.push_back(edit.file.sources.find(added[at]).value().id);
    const std::set<std::string> ids(naming.about->sources.begin(), naming.about->sources.end());
    for (const state::Event& event : edit.shared.history.search(naming)) {
      if (event.action == state::kImportKinds(state::ImportKind::Import)) continue;
      for (const std::string& id : event.members) {
        if (ids.contains(id)) edit.file.freed_ids.add(id, import.system);
      }
    }
  }
}

/// What may have been grouped or doubted otherwise without these sources, around each of them.
std::vector<Serials> surroundings_of(Edit& edit, const Serials& sources) {
  std::vector<Serials> surroundings;
  for (const Serial serial : sources) {
    edit.pause();
    if (const auto source = edit.file.sources.find(serial)) {
      surroundings.push_back(
          Neighbourhood(edit.file, edit.catalog(), edit.settings(), {*source}).serials);
    }
  }
  return surroundings;
}

/// Every row as it was, and the indexes and reviews that follow from them.
void restore_exactly(Edit& edit, const state::Import& import) {
  state::ViewFile& file = edit.file;
  edit.removed = file.sources.added_by(import);
  Serials replaced;
  file.sources.each_replaced_by(import,
                                [&](state::Source&& old) { replaced.push_back(old.serial); });
  edit.afterwards(
      [&edit, replaced] { drop_doubts_on(edit.shared, replaced, /*decided_too=*/false); });
  const bool is_local =
      !file.history.has_changed_model(import) && !file.history.has_remapped(import);
  std::vector<Serials> surroundings;
  if (is_local) {
    surroundings = surroundings_of(edit, edit.removed);
    std::ranges::move(surroundings_of(edit, replaced), std::back_inserter(surroundings));
    for (const Serials& sources : {edit.removed, file.history.moved_by(import)})
      edit.touch(sources);
  }
  file.history.restore(import);
  file.history.drop_columns(import);
  file.columns.publish();
  if (!is_local) {
    edit.renew_doubts();
    return edit.reindex();
  }
  for (const Serial serial : replaced) {
    edit.catalog().add(file.sources.find(serial).value());
    surroundings.push_back({serial});
  }
  for (const Serials& sources : surroundings) edit.renew_doubts_around(sources);
}

void drop_pins_outside(state::ViewFile& file, const std::vector<std::string>& fields) {
  for (const state::Decision& pin : file.decisions.list()) {
    if (pin.kind == state::DecisionKind::Pin && std::ranges::count(fields, pin.field) == 0) {
      file.decisions.remove(pin.id);
    }
  }
}

/// The sources as they were, grouped with all that has been written and decided since.
void restore_sources(Edit& edit, const state::Import& import) {
  state::ViewFile& file = edit.file;
  file.history.note_write();
  for (const Serial serial : file.sources.added_by(import)) {
    edit.pause();
    const state::Source source = file.sources.find(serial).value();
    drop_pins_from(file, source);
    remove_source(edit, source);
  }
  Serials changed;
  file.sources.each_replaced_by(import, [&](state::Source&& old) {
    const state::ViewFile::Tally tally = file.tally();
    if (old.master == 0) file.set_tally({tally.sources + 1, tally.changes});
    changed.push_back(file.sources.put(old));
  });
  edit.afterwards(
      [&edit, changed] { drop_doubts_on(edit.shared, changed, /*decided_too=*/false); });
  const size_t fields = file.sources.fields().size();
  file.history.drop_columns(import);
  file.columns.publish();
  const std::vector<std::string> left = file.sources.fields();
  if (left.size() != fields) drop_pins_outside(file, left);
  settle(edit, changed, /*has_new_fields=*/left.size() != fields);
}

}  // namespace

void undo_import(SingleView& view, JobRun& run) {
  const int64_t id = std::stoll(run.options().at("import").get<std::string>());
  run.job.total = 1;
  Edit::run(view, [&](Edit& edit) {
    state::ViewHistory& history = edit.file.history;
    const state::Import import = require_import(history, id);
    // A crash has come between the commit and the reviews.
    if (import.undone != 0) return edit.renew_doubts();
    check_undoable(history, import);
    edit.pause = occasional_checkpoint(run);
    keep_ids_in_history(edit, import);
    if (history.is_last(import)) {
      restore_exactly(edit, import);
    } else if (history.has_written(import)) {
      restore_sources(edit, import);
    }
    history.set_undone(import);
    edit.record({.action = kUndoImportKind,
                 .job = run.job.id,
                 .detail = Described{{"import", id_or_null(id)}}.dump()});
    run.checkpoint();
  });
  run.job.done = 1;
}

int64_t submit_undo(SingleView& view, int64_t import) {
  check_undoable(view.reader.history, require_import(view.reader.history, import));
  return view.work.jobs.submit(kUndoImportKind, {{"import", std::to_string(import)}}, "request");
}

}  // namespace reconciler::service::view
