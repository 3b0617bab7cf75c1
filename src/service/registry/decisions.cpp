#include "decisions.hpp"

#include <fmt/format.h>

#include "questions.hpp"
#include "reconciler/merge/undo.hpp"
#include "verdicts.hpp"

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

std::string_view review_kind_of(const Entry& entry) {
  return entry.plan.is_named ? kNamed : state::kKinds(entry.kind);
}

/// A later merge that builds on this one, and stays in effect.
std::optional<int64_t> find_later_merge(state::Journal& journal, const Task& undo) {
  const state::Entries staying =
      entries_built_on(journal, *undo.undoes, [&](const state::Mention& later) {
        const bool goes_too = (undo.job != 0 && later.job == undo.undoes->job) ||
                              (undo.force && later.kind != Kind::Merge);
        return !goes_too || !undo.stuck || undo.stuck->contains(later.id);
      });
  return staying.empty() ? std::nullopt : std::optional(staying.front().id);
}

void overrule(Entry& entry, Status status, merge::Hold note) {
  entry.status = status;
  entry.note = std::move(note);
  entry.plan = {.key = entry.plan.key,
                .members = entry.plan.members,
                .records = entry.plan.records,
                .is_named = entry.plan.is_named};
}

/// Removes the held reviews of which a named merge has left no question.
void remove_answered(state::Reviews& reviews, const merge::Plan& plan) {
  for (const state::ReviewOverlap& overlap : reviews.naming(plan.members)) {
    if (overlap.status == ReviewStatus::Held &&
        overlap.shared == reviews.find(overlap.id)->plan.members.size())
      reviews.remove(overlap.id);
  }
}

/// An accepted review is withdrawn with the last of its merges, and is then asked again whole.
void record_undo(state::State& state, const merge::Profile& profile, const Entry& undo) {
  Entry merged = state.journal.find(undo.undoes).value();
  merged.status = Status::Undone;
  state.journal.update(merged);
  renew_suggestions(state, profile, undo.plan, state.reviews.naming(merged.plan.members));
  const auto accepted = state.reviews.find(merged.review);
  const bool has_other_parts =
      accepted && std::ranges::any_of(merges_of(state.journal, *accepted), &Entry::is_in_effect);
  if (merged.review != 0 && !has_other_parts)
    state.reviews.decide({.action = "withdraw", .by = undo.by, .review = merged.review});

  const bool rejects = undo.note.reason == kAfterUndo(AfterUndo::Reject);
  const bool holds = undo.note.reason == kAfterUndo(AfterUndo::Hold) && !has_other_parts;
  if ((!rejects && !holds) || merged.plan.members.size() < 2) return;
  const bool is_lookalike = accepted && accepted->kind == kLookalikeReview;
  state::Review review = accepted && (holds || is_lookalike) ? *accepted : review_of(merged);
  if (rejects || !is_lookalike)
    review.note = {std::string(state::kUndoneReason),
                   fmt::format("Merge {} was undone.", merged.id)};
  const int64_t id = ask(state, profile, review);
  if (rejects) state.reviews.decide({.action = "reject", .by = undo.by, .review = id});
}

}  // namespace

state::Entries entries_built_on(state::Journal& journal, const Entry& merged,
                                const std::function<bool(const state::Mention&)>& matters) {
  std::set<int64_t, std::greater<>> ids;
  for (const rdf::Term& resource : merge::footprint_of(merged.plan)) {
    for (const state::Mention& later : journal.mentions_in_effect(resource, merged.id)) {
      if (matters(later)) ids.insert(later.id);
    }
  }
  state::Entries entries;
  for (const int64_t id : ids) {
    std::optional<Entry> later = journal.find(id);
    if (later && merge::builds_on(later->plan, merged.plan)) entries.push_back(std::move(*later));
  }
  return entries;
}

void apply_decisions(state::State& state, const merge::Snapshot& snapshot, const Task& task,
                     bool hold_all, Entry& entry) {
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
  const Verdicts verdicts(state, snapshot.profile(), review_kind_of(entry), entry.plan, &snapshot);
  const Standing standing = verdicts.standing();
  // Naming a merge approves it, but whoever does may not know what was decided.
  if (task.group.is_named) {
    if (task.is_confirmed || entry.status == Status::Failed || standing < Standing::PartlyDecided)
      return;
    // One confirmation settles a guard's doubt too, so it tells of both.
    std::string message = verdicts.hold().message;
    if (entry.status == Status::Held) message += ' ' + entry.note.message;
    overrule(entry, Status::Held, {std::string(kDecidedBefore), std::move(message)});
    return;
  }
  if (standing == Standing::Rejected) {
    overrule(entry, Status::Rejected, {"rejected", "It was decided that these are not the same."});
  } else if (standing == Standing::PartlyDecided) {
    overrule(entry, Status::Held, verdicts.hold());
  } else if (standing == Standing::Undone && !task.retake) {
    overrule(entry, Status::Held, {std::string(state::kUndoneReason), "Its merge was undone."});
  } else if (hold_all && entry.status == Status::Planned && task.kind == Kind::Merge) {
    overrule(entry, Status::Held,
             {"approval", "Every merge needs approval (hold_all in [merge])."});
  }
}

state::Review review_of(const Entry& entry) {
  return {.kind = std::string(review_kind_of(entry)),
          .topic = topic_of(entry),
          .note = entry.note,
          .plan = {entry.plan.key, entry.plan.members, entry.plan.records},
          .profile = entry.profile};
}

void record_effects(state::State& state, const merge::Profile& profile, const Entry& entry) {
  state.history.add({.action = std::string(state::kKinds(entry.kind)),
                     .by = entry.by,
                     .job = entry.job,
                     .merge = entry.id,
                     .review = entry.review});
  if (entry.kind == Kind::Undo) return record_undo(state, profile, entry);
  if (entry.review == 0 && entry.plan.is_named) {
    remove_answered(state.reviews, entry.plan);
  } else if (entry.review == 0) {
    state.reviews.remove_held(topic_of(entry), entry.profile);
  } else if (const auto review = state.reviews.find(entry.review);
             !review || review->status != ReviewStatus::Accepted) {
    state.reviews.decide(
        {.action = "accept", .by = entry.by, .merge = entry.id, .review = entry.review});
  }
  const auto reviews = state.reviews.naming(entry.plan.members);
  if (reviews.empty()) return;
  for (const merge::Retirement& retirement : entry.plan.retired) state.reviews.follow(retirement);
  renew_suggestions(state, profile, entry.plan, reviews);
}

}  // namespace reconciler::service
