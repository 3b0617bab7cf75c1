#include "intake.hpp"

#include <fmt/ranges.h>

#include "identity.hpp"
#include "reconciler/base/error.hpp"
#include "sources.hpp"

namespace reconciler::service::view {
namespace {

constexpr size_t kMadeUpIdDigits = 16;
constexpr size_t kRowsBeforeTags = 100;

std::string some_of(const std::vector<std::string>& ids) {
  constexpr size_t kMostNamed = 10;
  const auto named = std::span(ids).first(std::min(ids.size(), kMostNamed));
  const size_t more = ids.size() - named.size();
  return fmt::format("{}{}", fmt::join(named, ", "),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace

Intake::Intake(Edit& edit, const Posted& posted, Receipt& receipt)
    : edit_(edit),
      file_(edit.file),
      posted_(posted),
      receipt_(receipt),
      renaming_(file_.columns.renaming_of(posted.upload().system)) {}

void Intake::take(state::Source source, size_t row) {
  if (source.id.empty()) source.id = id_for(source.document);
  source.renaming = renaming_;
  const Change change = store(source, row);
  ++receipt_.counts[std::string(kChanges(change))];
  if (change == Change::Erased) left_out_.push_back(source.id);
  if (row < kMostListed) receipt_.records.push_back({std::move(source.id), change});
}

/// The same each time that the file is imported, and no way to confirm a guess at the record.
std::string Intake::id_for(const std::string& document) {
  const std::string id = file_.erasures.keyed_hash(document).substr(0, kMadeUpIdDigits);
  const uint32_t copy = ++copies_[std::stoull(id, nullptr, 16)];
  return copy == 1 ? id : fmt::format("{}-{}", id, copy);
}

/// Also gives the source the id that it has, or will have, in the view.
std::optional<state::Source> Intake::find_old(state::Source& source) {
  if (was_empty_ && !has_freed_ids_) return std::nullopt;
  if (auto old = file_.sources.find_by_own_id(source.system, source.id)) {
    source.own_id = std::exchange(source.id, old->id);
    return old;
  }
  auto old = file_.sources.find(source.id);
  if (source.system.empty() || (old && is_earlier_state(*old, source))) return old;
  const auto is_kept = [&] {
    return has_freed_ids_ && file_.freed_ids.is_kept_from(source.id, source.system);
  };
  if (!old && !is_kept()) return std::nullopt;
  source.own_id = source.id;
  do {
    source.id = fmt::format("{}:{}", source.system, source.id);
  } while (file_.sources.find(source.id) || is_kept());
  return std::nullopt;
}

/// Of a source with the id of a record that has a system.
bool Intake::is_earlier_state(const state::Source& old, const state::Source& source) {
  if (!old.system.empty()) return old.system == source.system && old.own_id.empty();
  // It may have come from this system, or from any other. Only a copy replaces it without a loss.
  if (old.shape != source.shape) return false;
  if (old.document == source.document || old.uncorrected == source.document) return true;
  if (likeness_of(old, source, edit_.catalog().model) != Likeness::Same) return false;
  if (!posted_.upload().overwrite) unclaimed_.push_back(old.id);
  return posted_.upload().overwrite;
}

bool Intake::is_erased(const state::Source& source, size_t row, bool is_new) {
  if (!has_erasures_) return false;
  if (row >= kRowsBeforeTags && erased_tags_.empty()) erased_tags_ = file_.erasures.tags();
  const auto is_remembered = [&](const std::string& mark) {
    return (erased_tags_.empty() || erased_tags_[state::ErasureTable::tag_of(mark)]) &&
           file_.erasures.contains(mark);
  };
  if (std::ranges::any_of(record_marks(source, posted_.records(), row), is_remembered)) return true;
  if (!is_new || !edit_.has_catalog()) return false;
  if (!persons_) persons_.emplace(posted_.records(), edit_.catalog().model, renaming_);
  return std::ranges::any_of(persons_->of(row, source.system, /*everywhere=*/true), is_remembered);
}

Change Intake::store(state::Source& source, size_t row) {
  const auto old = find_old(source);
  if (old && source.system.empty()) {
    source.system = old->system;
    source.own_id = old->own_id;
  }
  if (old) return replace(*old, source, row);
  if (is_erased(source, row, /*is_new=*/true)) return Change::Erased;
  put(source);
  return Change::Added;
}

Change Intake::replace(const state::Source& old, state::Source& source, size_t row) {
  const Upload& upload = posted_.upload();
  const bool is_known = source.document == old.document || source.document == old.uncorrected;
  if (!is_known && is_erased(source, row, /*is_new=*/false)) return Change::Erased;
  const Likeness likeness = is_known || upload.overwrite
                                ? Likeness::Same
                                : likeness_of(old, source, edit_.catalog().model);
  if (likeness != Likeness::Same && upload.system.empty()) {
    throw Error(Fault::Conflict,
                "Record {} (line {}) would replace source '{}', which looks like someone else. "
                "Name the system that these records come from, or overwrite",
                row + 1, posted_.line(row), old.id);
  }
  if (likeness != Likeness::Same) taken_over_.push_back(old.id);
  if (likeness == Likeness::Stranger) {
    make_way(old, row);
    put(source);
    return Change::Replaced;
  }
  if (posted_.is_one_object()) {
    source.uncorrected = uncorrected_after(old, source.document);
  } else if (!old.uncorrected.empty() && source.document != old.document) {
    Corrected corrected = upload.overwrite ? Corrected{source.document, /*loses_any=*/true}
                                           : with_corrections(old, source.document);
    if (corrected.loses_any) lost_.push_back(old.id);
    if (corrected.document != source.document) {
      kept_.push_back(old.id);
      source.uncorrected = std::exchange(source.document, std::move(corrected.document));
    }
  }
  source.serial = old.serial;
  if (std::tie(source.document, source.system, source.id_field) ==
      std::tie(old.document, old.system, old.id_field)) {
    if (source.uncorrected != old.uncorrected) file_.sources.put(source);
    return Change::Unchanged;
  }
  replaced_.push_back(old.serial);
  put(source);
  return Change::Replaced;
}

/// A stranger who takes over an id gets neither the master nor the decisions of the one who had it.
void Intake::make_way(const state::Source& old, size_t row) {
  const bool is_alone = file_.masters.members(old.master).size() == 1;
  if (!file_.decisions.naming({old.serial}).empty() ||
      (is_alone && !file_.decisions.pins_of(old.master).empty())) {
    throw Error(Fault::Conflict,
                "Record {} (line {}) would replace source '{}', which looks like someone else and "
                "has decisions or pins. Delete that source first, or overwrite if it is the same",
                row + 1, posted_.line(row), old.id);
  }
  remove_source(edit_, old);
}

void Intake::put(state::Source& source) {
  added_ += source.serial == 0;
  changed_.push_back(file_.sources.put(source));
}

Serials Intake::finish() {
  const auto tally = file_.tally();
  file_.set_tally({tally.sources + added_, tally.changes});
  // Nobody should accept a pair that has changed since they saw it.
  edit_.afterwards([&edit = edit_, replaced = std::move(replaced_)] {
    drop_doubts_on(edit.shared, replaced, /*decided_too=*/false);
  });
  receipt_.counts["corrected"] = std::ssize(kept_);
  auto& warnings = receipt_.warnings;
  if (!kept_.empty()) warnings.push_back("Corrections were kept in " + some_of(kept_));
  if (!lost_.empty()) warnings.push_back("Corrections were replaced in " + some_of(lost_));
  if (!left_out_.empty())
    warnings.push_back("Left out, since erased before: " + some_of(left_out_));
  if (!unclaimed_.empty()) {
    warnings.push_back("Changed records were added beside " + some_of(unclaimed_) +
                       ", which have no system. If those are this system's too, take this import "
                       "back and repeat it with overwrite");
  }
  if (!taken_over_.empty()) {
    warnings.push_back("Someone else seems to have replaced " + some_of(taken_over_) +
                       ". If these records are numbered anew, import them as another system");
  }
  return std::move(changed_);
}

}  // namespace reconciler::service::view
