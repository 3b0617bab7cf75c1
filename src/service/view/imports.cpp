// Storing posted records.

#include "reconciler/service/view/imports.hpp"

#include <nlohmann/json.hpp>

#include "identity.hpp"
#include "intake.hpp"
#include "mapping.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/view/reading.hpp"
#include "reconciler/service/view/writing.hpp"
#include "sources.hpp"

namespace reconciler::service::view {
namespace {

using Progress = RunningImports::Progress;

/// Ends a dry run's transaction.
struct Previewed {};

void note_masters(Edit& edit, const state::Import& import, const Serials& changed,
                  Receipt& receipt) {
  std::set<Serial> doubtful;
  for (const auto& [first, second] : edit.doubts) doubtful.insert({first, second});
  receipt.counts["doubtful"] =
      std::ranges::count_if(changed, [&](Serial serial) { return doubtful.contains(serial); });
  receipt.counts["joined"] = edit.file.masters.joined_by(import);
  receipt.counts["new_masters"] = edit.file.masters.count(import.master_before);
  for (Receipt::Record& record : receipt.records) {
    if (record.change == Change::Erased) continue;
    const state::Source source = require_source(edit.file, record.id);
    record.master = source.master;
    record.is_doubtful = doubtful.contains(source.serial);
  }
}

/// Only one about a single source names it, since erasing any source that it names empties it.
void record_event(Edit& edit, const state::Import& import, std::vector<std::string> members) {
  Described detail = {{"import", id_or_null(import.id)}, {"system", import.system}};
  detail.update(Described::parse(import.counts));
  edit.record({.action = std::string(state::kImportKinds(import.kind)),
               .members = std::move(members),
               .detail = detail.dump()});
}

/// Lets go of the posted records before regrouping, which needs their memory.
void store_and_group(Edit& edit, std::optional<Posted>& posted, state::Import& import,
                     Progress& progress, Receipt& receipt) {
  const Mapped mapped = map_columns(edit, *posted);
  receipt.mapping = mapped.columns;
  progress.start("storing", std::ssize(*posted));
  Serials changed;
  {
    Intake intake(edit, *posted, receipt);
    posted->each([&](state::Source&& source, size_t row) {
      progress.advance(1);
      intake.take(std::move(source), row);
    });
    changed = intake.finish();
  }
  const table::Source& body = *posted->upload().source;
  posted.reset();
  body.release(body.text());
  progress.start("grouping");
  settle(edit, changed, mapped.has_new_fields);
  if (mapped.moves_stored_values) follow_mapping(edit);
  note_masters(edit, import, changed, receipt);
  import.counts = nlohmann::json(receipt.counts).dump();
  const bool is_one = receipt.records.size() == 1 && receipt.records[0].change != Change::Erased;
  record_event(edit, import,
               is_one ? std::vector{receipt.records[0].id} : std::vector<std::string>());
}

/// "CRM" is the system "crm", or its records would all be stored a second time.
std::string system_as_known(state::ViewFile& file, const std::string& name) {
  std::string known = name;
  for (const state::Column& column : file.columns.list()) {
    if (column.system == name) return name;
    if (field_key(column.system) == field_key(name)) known = column.system;
  }
  return known;
}

}  // namespace

Receipt put_sources(SingleView& view, Upload upload) {
  upload.system = system_as_known(view.reader, upload.system);
  std::optional<Posted> posted(std::in_place, upload);
  Progress progress(view.running_imports, upload.ticket, upload.system);
  Receipt receipt{.warnings = posted->warnings()};
  for (const char* change : {"added", "replaced", "unchanged", "erased"})
    receipt.counts[change] = 0;
  state::Import import{.system = upload.system, .columns = nlohmann::json(posted->fields()).dump()};
  try {
    progress.start("waiting");
    Edit::run(view, [&](Edit& edit) {
      edit.is_dry_run = upload.dry_run;
      edit.pause = [&] { progress.advance(0); };
      edit.progress = [&](std::string_view stage, double share) { progress.show(stage, share); };
      edit.as_import(import, [&] { store_and_group(edit, posted, import, progress, receipt); });
      progress.commit();
      if (upload.dry_run) throw Previewed();
    });
  } catch (const Previewed&) {
    for (Receipt::Record& record : receipt.records) {
      if (record.master > import.master_before) record.master = 0;
    }
    return receipt;
  }
  receipt.import = import.id;
  for (const char* change : {"added", "replaced"}) count_sources(change, receipt.counts[change]);
  return receipt;
}

std::string correct_source(SingleView& view, std::string_view id, std::string_view version,
                           std::string_view body) {
  std::string described;
  Edit::run(view, [&](Edit& edit) {
    const auto old = edit.file.sources.find(id);
    if (!old || version_of(*old) != version) {
      throw Error(Fault::Conflict, "Source '{}' has been {} since you read it", id,
                  old ? "changed" : "deleted");
    }
    const Upload upload{.source = one_record(body), .system = old->system};
    const Posted posted(upload, old->id_field);
    state::Source source = posted.source(0);
    const std::string& own_id = old->own_id.empty() ? old->id : old->own_id;
    if (!old->id_field.empty() && source.id != own_id) {
      throw Error(Fault::BadInput, "Its {} must stay '{}'", old->id_field, own_id);
    }
    source.serial = old->serial;
    source.id = old->id;
    source.own_id = old->own_id;
    source.uncorrected = uncorrected_after(*old, source.document);
    state::Import import{.kind = state::ImportKind::Correction,
                         .system = old->system,
                         .columns = nlohmann::json(posted.fields()).dump(),
                         .counts = R"({"replaced":1})"};
    edit.as_import(import, [&] {
      const Mapped mapped = map_columns(edit, posted);
      edit.file.sources.put(source);
      edit.afterwards([&edit, serial = source.serial] {
        drop_doubts_on(edit.shared, {serial}, /*decided_too=*/false);
      });
      settle(edit, {source.serial}, mapped.has_new_fields);
      if (mapped.moves_stored_values) follow_mapping(edit);
    });
    record_event(edit, import, {source.id});
    described = describe_source(require_source(edit.file, id));
  });
  count_sources("replaced", 1);
  return described;
}

std::vector<state::Import> list_imports(SingleView& view, int64_t before, int64_t limit) {
  return view.reader.history.list(before, limit);
}

Described describe_import(const state::Import& import) {
  Described described = {{"id", id_or_null(import.id)},
                         {"kind", state::kImportKinds(import.kind)},
                         {"system", import.system},
                         {"actor", import.actor.empty() ? Described() : Described(import.actor)},
                         {"created", time_or_null(import.created)},
                         {"undone", time_or_null(import.undone)}};
  described.update(Described::parse(import.counts));
  return described;
}

}  // namespace reconciler::service::view
