#include "decisions.hpp"

#include <fmt/format.h>

#include "reconciler/merge/undo.hpp"

namespace reconciler::service {
namespace {

using state::Entry;
using state::Kind;
using state::ReviewStatus;
using state::Status;

std::string topic_of(const Entry& entry) {
  if (entry.kind == Kind::Merge && !entry.plan.key.empty()) return entry.plan.key;
  return entry.plan.members.at(entry.kind == Kind::LateLinks ? 0 : 1).name();
}

Standing standing_with(const state::ReviewOverlap& review, const merge::Group& group) {
  const bool names_all = review.shared == group.members.size();
  if (review.status == ReviewStatus::Rejected) {
    if (names_all) return Standing::Rejected;
    // On the same key one member is enough, since the others may have been renamed by a merge.
    const bool same_key = !group.key.empty() && review.topic == group.key;
    return review.shared > 1 || same_key ? Standing::PartlyDecided : Standing::Open;
  }
  if (review.shared < 2) return Standing::Open;
  if (review.status == ReviewStatus::Accepted) {
    // Those who were left out are not the master, but may yet be each other.
    return group.members.size() == 2 ? Standing::Rejected : Standing::PartlyDecided;
  }
  return review.reason == state::kUndoneReason ? Standing::Undone : Standing::Held;
}

/// A later merge that builds on this one, and stays in effect.
std::optional<int64_t> find_later_merge(state::Journal& journal, const Task& undo) {
  for (const Entry& later : entries_built_on(journal, *undo.undoes)) {
    const bool goes_too = (undo.job != 0 && later.job == undo.undoes->job) ||
                          (undo.force && later.kind != Kind::Merge);
    if (!goes_too || !undo.stuck || undo.stuck->contains(later.id)) return later.id;
  }
  return std::nullopt;
}

void overrule(Entry& entry, Status status, merge::Hold note) {
  entry.status = status;
  entry.note = std::move(note);
  entry.plan = {.key = entry.plan.key,
                .members = entry.plan.members,
                .records = entry.plan.records,
                .is_named = entry.plan.is_named};
}

/// Naming a merge approves it, but whoever does may not know what was decided.
void hold_if_decided(state::State& state, const Task& task, Entry& entry) {
  if (task.is_confirmed || entry.status != Status::Planned || entry.plan.members.size() < 2) return;
  if (standing_of(state.reviews, {"", entry.plan.members}) < Standing::PartlyDecided) return;
  overrule(entry, Status::Held,
           {"decided-before", "An earlier decision keeps some members apart."});
}

/// Removes the held reviews of which a named merge has left no question.
void remove_answered(state::Reviews& reviews, const merge::Plan& plan) {
  for (const state::ReviewOverlap& overlap : reviews.naming(plan.members)) {
    if (overlap.status == ReviewStatus::Held &&
        overlap.shared == reviews.find(overlap.id)->plan.members.size())
      reviews.remove(overlap.id);
  }
}

void record_undo(state::State& state, const Entry& undo) {
  Entry merged = state.journal.find(undo.undoes).value();
  merged.status = Status::Undone;
  state.journal.update(merged);
  if (merged.review != 0)
    state.reviews.decide({.action = "withdraw", .by = undo.by, .review = merged.review});
  if (undo.note.reason == kAfterUndo(AfterUndo::Nothing) || merged.plan.members.size() < 2) return;
  state::Review review = review_of(merged);
  review.note = {std::string(state::kUndoneReason), fmt::format("Merge {} was undone.", merged.id)};
  const int64_t id = state.reviews.add(review);
  if (undo.note.reason == kAfterUndo(AfterUndo::Reject))
    state.reviews.decide({.action = "reject", .by = undo.by, .review = id});
}

}  // namespace

state::Entries entries_built_on(state::Journal& journal, const Entry& merged) {
  std::map<int64_t, Entry, std::greater<>> found;
  for (const rdf::Term& resource : merge::footprint_of(merged.plan)) {
    for (Entry& later : journal.mentioning(resource, merged.id)) {
      if (later.is_in_effect() && merge::builds_on(later.plan, merged.plan))
        found.emplace(later.id, std::move(later));
    }
  }
  state::Entries entries;
  for (auto& [id, later] : found) entries.push_back(std::move(later));
  return entries;
}

Standing standing_of(state::Reviews& reviews, const merge::Group& group) {
  Standing standing = Standing::Open;
  for (const state::ReviewOverlap& review : reviews.naming(group.members)) {
    standing = std::max(standing, standing_with(review, group));
  }
  return standing;
}

void apply_decisions(state::State& state, const Task& task, bool hold_all, Entry& entry) {
  if (task.kind == Kind::Undo) {
    if (const auto later = find_later_merge(state.journal, task)) {
      const bool is_late = state.journal.find(*later)->kind != Kind::Merge;
      overrule(entry, Status::Failed,
               {"conflict", fmt::format("Merge {} builds on merge {}; undo it first{}", *later,
                                        entry.undoes, is_late ? ", or both with force" : "")});
    }
    return;
  }
  if (task.review != 0) return;
  if (task.group.is_named) return hold_if_decided(state, task, entry);
  // Late links have no key of their own, so only decisions on these very members count.
  const std::string key = task.kind == Kind::Merge ? entry.plan.key : "";
  const Standing standing = standing_of(state.reviews, {key, entry.plan.members});
  if (standing == Standing::Rejected) {
    overrule(entry, Status::Rejected, {"rejected", "It was decided that these are not the same."});
  } else if (standing == Standing::PartlyDecided) {
    overrule(entry, Status::Held,
             {"decided-before", "An earlier decision keeps some members apart."});
  } else if (standing == Standing::Undone && !task.retake) {
    overrule(entry, Status::Held, {std::string(state::kUndoneReason), "Its merge was undone."});
  } else if (hold_all && entry.status == Status::Planned && task.kind == Kind::Merge) {
    overrule(entry, Status::Held,
             {"approval", "Every merge needs approval (hold_all in [merge])."});
  }
}

state::Review review_of(const Entry& entry) {
  return {.kind = std::string(entry.plan.is_named ? kNamed : state::kKinds(entry.kind)),
          .topic = topic_of(entry),
          .note = entry.note,
          .plan = {entry.plan.key, entry.plan.members, entry.plan.records},
          .profile = entry.profile};
}

void record_effects(state::State& state, const Entry& entry) {
  state.history.add({.action = std::string(state::kKinds(entry.kind)),
                     .by = entry.by,
                     .job = entry.job,
                     .merge = entry.id,
                     .review = entry.review});
  if (entry.kind == Kind::Undo) return record_undo(state, entry);
  if (entry.review == 0 && entry.plan.is_named) return remove_answered(state.reviews, entry.plan);
  if (entry.review == 0) return state.reviews.remove_held(topic_of(entry), entry.profile);
  state.reviews.decide(
      {.action = "accept", .by = entry.by, .merge = entry.id, .review = entry.review});
  for (const auto& retirement : entry.plan.retired)
    state.reviews.drop_member(entry.review, retirement.iri);
}

}  // namespace reconciler::service
