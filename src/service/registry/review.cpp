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
  const merge::Profile& profile = registry.options.profiles.named(review.profile);
  Task task{.group = {review.plan.key, review.plan.members, review.kind == kNamed}};
  const bool is_by_key = review.kind == state::kKinds(state::Kind::Merge);
  if (is_by_key) {
    for (const merge::Group& found : registry.groups_of(profile, {review.plan.key})) {
      task.group.members.insert(task.group.members.end(), found.members.begin(),
                                found.members.end());
    }
  }
  merge::Snapshot snapshot(profile);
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
  reviews.supersede(id);
  if (!state::kKinds.find(review.kind) && review.kind != kNamed) {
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

/// An undo holds a group by its key, which look-alikes do not share, so their own review returns.
void hold_as_before(state::Reviews& reviews, state::Review review) {
  for (const state::ReviewOverlap& other : reviews.naming(review.plan.members)) {
    if (other.status == ReviewStatus::Held && other.shared == review.plan.members.size())
      reviews.remove(other.id);
  }
  review.status = ReviewStatus::Held;
  reviews.add(review);
}

class GroupReviews : public ReviewKind {
 public:
  explicit GroupReviews(Registry& registry) : registry_(registry) {}

  Described describe(const state::Review& review) override { return describe_members(review.plan); }

  Described accept(int64_t id, const nlohmann::json& request, bool dry_run) override {
    Merger& merger = registry_.merger;
    const Merger::Turn turn(merger);
    if (!dry_run) merger.recover(turn);
    const state::Review review = registry_.work.reviews.find_held(id);
    const merge::Profile& profile = registry_.options.profiles.named(review.profile);
    const Task task = accepting_task(review, request, profile);
    refuse_if_changed(registry_, review, dry_run);

    const auto outcome_of = [&](state::Entries entries) {
      if (entries.empty()) throw Error(Fault::Conflict, "Review {} leaves nothing to merge", id);
      if (count_name(entries.front()) == "failed")
        throw Error(Fault::Store, "{}", entries.front().note.message);
      return std::move(entries.front());
    };
    store::Overlay overlay(registry_.store);
    const state::Entry planned = outcome_of(merger.preview(turn, profile, {task}, overlay));
    check_choices_won(task.choices, planned.plan);
    return service::describe(dry_run ? planned : outcome_of(merger.run(turn, profile, {task})));
  }

  void reject(int64_t id) override {
    const Merger::Turn turn(registry_.merger);
    registry_.merger.recover(turn);
    registry_.state.reviews.decide(
        {.action = "reject", .review = registry_.work.reviews.find_held(id).id});
  }

  void withdraw(int64_t id, bool force) override {
    const state::Review review = registry_.work.reviews.find_standing(id);
    if (review.status != ReviewStatus::Accepted)
      return registry_.state.reviews.decide({.action = "withdraw", .review = id});
    undo_merge(registry_, review.merge, {.force = force, .hold = true});
    if (!state::kKinds.find(review.kind)) hold_as_before(registry_.state.reviews, review);
  }

 private:
  Registry& registry_;
};

}  // namespace

std::shared_ptr<ReviewKind> group_reviews(Registry& registry) {
  return std::make_shared<GroupReviews>(registry);
}

}  // namespace reconciler::service
