#include "reconciler/service/registry/review.hpp"

#include <nlohmann/json.hpp>

#include "acceptance.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/registry/describe.hpp"
#include "reconciler/service/registry/undo.hpp"

namespace reconciler::service {
namespace {

using state::ReviewStatus;

/// The review's group as the store has it now; nothing if it is a group no more.
std::optional<merge::Plan> look_again(Registry& registry, const state::Review& review) {
  Task task{.group = {review.plan.key, review.plan.members}};
  const bool is_by_key = review.kind == state::kKinds(state::Kind::Merge);
  if (is_by_key) {
    for (const merge::Group& found : registry.groups_of({review.plan.key})) {
      task.group.members.insert(task.group.members.end(), found.members.begin(),
                                found.members.end());
    }
  }
  merge::Snapshot snapshot(registry.options.profile);
  read_for({&task, 1}, registry.store, snapshot);
  const auto group = is_by_key ? merge::confirm_group(snapshot, task.group) : task.group;
  if (!group) return std::nullopt;
  return merge::describe_group(snapshot, *group, is_by_key ? rdf::Term() : review.plan.master());
}

void refuse_if_changed(Registry& registry, state::Review review, bool dry_run) {
  // Retired nodes have no records to compare.
  if (review.kind == state::kKinds(state::Kind::LateNode)) return;
  auto now = look_again(registry, review);
  if (now && state::shows_the_same(*now, review.plan)) return;
  state::Reviews& reviews = registry.state.reviews;
  const int64_t id = review.id;
  if (dry_run) throw Error(Fault::Conflict, "The group of review {} has changed", id);
  reviews.decide(id, ReviewStatus::Superseded);
  if (!state::kKinds.find(review.kind)) {
    throw Error(Fault::Conflict,
                "The persons of review {} have changed; search for look-alikes again", id);
  }
  if (!now)
    throw Error(Fault::Conflict, "The group of review {} has changed, and is a group no more", id);
  review.plan = std::move(*now);
  throw Error(Fault::Conflict,
              "The group of review {} has changed; review {} shows it as it is now", id,
              reviews.add(review));
}

state::Entry accept_group(Registry& registry, int64_t id, const nlohmann::json& request,
                          bool dry_run) {
  const merge::Profile& profile = registry.options.profile;
  Merger& merger = registry.merger;
  const Merger::Turn turn(merger);
  if (!dry_run) merger.recover(turn, profile);
  const state::Review review = find_held_review(registry, id);
  const Task task = accepting_task(review, request, profile);
  refuse_if_changed(registry, review, dry_run);

  const auto outcome_of = [&](state::Entries entries) {
    if (entries.empty()) throw Error(Fault::Conflict, "Review {} leaves nothing to merge", id);
    if (count_name(entries.front()) == "failed")
      throw Error(Fault::Store, "{}", entries.front().note.message);
    return std::move(entries.front());
  };
  store::Overlay overlay(registry.store);
  state::Entry planned = outcome_of(merger.preview(turn, profile, {task}, overlay));
  check_choices_won(task.choices, planned.plan);
  return dry_run ? std::move(planned) : outcome_of(merger.run(turn, profile, {task}));
}

/// An undo holds a group by its key, which look-alikes do not share, so their own review returns.
void hold_as_before(state::Reviews& reviews, state::Review review) {
  for (const state::ReviewOverlap& other : reviews.naming(review.plan.members)) {
    if (other.status == ReviewStatus::Held && other.shared == review.plan.members.size())
      reviews.remove(other.id);
  }
  review.status = ReviewStatus::Held;
  reviews.add(review);
}

}  // namespace

state::Review find_review(Registry& registry, int64_t id) {
  auto review = registry.state.reviews.find(id);
  if (!review) throw Error(Fault::NotFound, "There is no review {}", id);
  if (review->status == ReviewStatus::Superseded) {
    throw Error(Fault::Conflict, "The group of review {} has changed; look for its new review", id);
  }
  return std::move(*review);
}

state::Review find_held_review(Registry& registry, int64_t id) {
  state::Review review = find_review(registry, id);
  if (review.status != ReviewStatus::Held) {
    throw Error(Fault::Conflict, "Review {} has been {} already", id,
                state::kReviewStatuses(review.status));
  }
  return review;
}

nlohmann::ordered_json describe_review(Registry& registry, const state::Review& review) {
  nlohmann::ordered_json described = describe(review);
  if (auto* kind = registry.state.reviews.kind_of(review)) described.update(kind->describe(review));
  return described;
}

nlohmann::ordered_json accept_review(Registry& registry, int64_t id, const nlohmann::json& request,
                                     bool dry_run) {
  const state::Review review = find_review(registry, id);
  auto* kind = registry.state.reviews.kind_of(review);
  if (kind == nullptr) return describe(accept_group(registry, id, request, dry_run));
  if (!request.empty()) throw Error(Fault::BadInput, "A {} review takes no choices", review.kind);
  if (dry_run) return describe_review(registry, find_held_review(registry, id));
  kind->decide(id, ReviewStatus::Accepted);
  return describe_review(registry, find_review(registry, id));
}

void reject_review(Registry& registry, int64_t id) {
  if (auto* kind = registry.state.reviews.kind_of(find_review(registry, id))) {
    return kind->decide(id, ReviewStatus::Rejected);
  }
  const Merger::Turn turn(registry.merger);
  registry.merger.recover(turn, registry.options.profile);
  registry.state.reviews.decide(find_held_review(registry, id).id, ReviewStatus::Rejected);
}

void withdraw_review(Registry& registry, int64_t id, bool force) {
  const state::Review review = find_review(registry, id);
  if (auto* kind = registry.state.reviews.kind_of(review)) {
    kind->withdraw(id);
  } else if (review.status == ReviewStatus::Accepted) {
    undo_merge(registry, review.merge, {.force = force, .hold = true});
    if (!state::kKinds.find(review.kind)) hold_as_before(registry.state.reviews, review);
  } else {
    registry.state.reviews.remove(id);
  }
}

}  // namespace reconciler::service
