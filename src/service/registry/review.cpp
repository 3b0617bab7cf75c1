#include <nlohmann/json.hpp>

#include "acceptance.hpp"
#include "questions.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/registry/describe.hpp"
#include "reconciler/service/registry/undo.hpp"
#include "verdicts.hpp"

namespace reconciler::service {
namespace {

using state::ReviewStatus;

Described describe_apart(const Verdict& verdict, const rdf::Terms& members) {
  std::map<size_t, Described> parts;
  for (const rdf::Term& member : members) {
    if (verdict.parts.contains(member)) parts[verdict.parts.at(member)].push_back(member.name());
  }
  Described described = {{"review", id_or_null(verdict.review.id)},
                         {"decided", time_or_null(verdict.review.decided)}};
  described.update(describe(verdict.review.by));
  for (auto& [number, part] : parts) described["parts"].push_back(std::move(part));
  return described;
}

/// What an acceptance came to.
Described describe_outcome(const state::Entries& merges, const rdf::Terms& members) {
  Described parts = Described::array();
  rdf::TermSet merged;
  for (const state::Entry& entry : merges) {
    const Described whole = describe(entry, Detail::Summary);
    parts.push_back({{"members", whole["members"]},
                     {"master", entry.plan.master().name()},
                     {"merge", whole["id"]},
                     {"fields", whole["fields"]}});
    merged.insert(entry.plan.members.begin(), entry.plan.members.end());
  }
  Described left_out = Described::array();
  for (const rdf::Term& member : members) {
    if (!merged.contains(member)) left_out.push_back(member.name());
  }
  return {{"master", parts[0]["master"]},
          {"fields", parts[0]["fields"]},
          {"left_out", left_out},
          {"parts", parts}};
}

class GroupReviews : public ReviewKind {
 public:
  explicit GroupReviews(Registry& registry) : registry_(registry), state_(registry.state) {}

  Described describe(const state::Review& review) override {
    Described described = describe_members(review.plan);
    if (const state::Entries merges = merges_of(state_.journal, review); !merges.empty())
      described.update(describe_outcome(merges, review.plan.members));
    if (review.status != ReviewStatus::Held) return described;
    described["apart"] = Described::array();
    const Verdicts verdicts(state_, profile_of(review), review.kind, review.plan);
    for (const Verdict& verdict : verdicts.all())
      described["apart"].push_back(describe_apart(verdict, review.plan.members));
    return described;
  }

  Described accept(int64_t id, const nlohmann::json& request, bool dry_run) override {
    Merger& merger = registry_.merger;
    const Merger::Turn turn(merger);
    if (!dry_run) merger.recover(turn);
    const state::Review review = registry_.work.reviews.find_held(id);
    const merge::Profile& profile = profile_of(review);
    const Acceptance acceptance = read_acceptance(review, request, profile);
    refuse_if_changed(id);

    store::Overlay overlay(registry_.store);
    state::Entries merges =
        one_for_each(acceptance, merger.preview(turn, profile, acceptance.tasks, overlay));
    for (size_t part = 0; part < merges.size(); ++part)
      check_choices_won(acceptance.tasks[part].choices, merges[part].plan);
    if (!dry_run) {
      // First, since a restart may be the one to finish the merges and decide the review.
      state_.reviews.set_parts(id, acceptance.parts);
      merges = one_for_each(acceptance, merger.run(turn, profile, acceptance.tasks));
    }
    Described described = service::describe(merges.front());
    for (const state::Entry& merged : merges) {
      if (request.contains("parts")) described["merges"].push_back(service::describe(merged));
    }
    return described;
  }

  void reject(int64_t id) override {
    const Merger::Turn turn(registry_.merger);
    registry_.merger.recover(turn);
    refuse_if_changed(id);
    state_.reviews.decide({.action = "reject", .review = id});
  }

  void withdraw(int64_t id, bool force) override {
    std::optional<Merger::Turn> turn(registry_.merger);
    registry_.merger.recover(*turn);
    const state::Review review = registry_.work.reviews.find_standing(id);
    if (review.status != ReviewStatus::Accepted) return withdraw_unmerged(review);
    turn.reset();
    std::vector<int64_t> merges;
    for (const state::Entry& merged : merges_of(state_.journal, review)) {
      if (merged.is_in_effect()) merges.insert(merges.begin(), merged.id);
    }
    if (merges.empty()) merges = {review.merge};  // Its undo tells why that cannot be.
    for (const int64_t merge : std::span(merges).subspan(1))
      undo_merge(registry_, merge, {.dry_run = true, .force = force});
    for (const int64_t merge : merges) undo_merge(registry_, merge, {.force = force, .hold = true});
  }

 private:
  const merge::Profile& profile_of(const state::Review& review) const {
    return registry_.options.profiles.named(review.profile);
  }

  /// The review's members, and whoever has come to have its key, as the store has them now.
  std::pair<merge::Snapshot, rdf::Terms> read_again(const state::Review& review) {
    Task task{.group = {review.plan.key, living_members(state_.journal, review)}};
    rdf::Terms& members = task.group.members;
    if (review.kind == state::kKinds(state::Kind::Merge) && !review.plan.key.empty()) {
      for (const merge::Group& found : registry_.groups_of(profile_of(review), {review.plan.key}))
        members.insert(members.end(), found.members.begin(), found.members.end());
    }
    merge::Snapshot snapshot(profile_of(review));
    read_for({&task, 1}, registry_.store, snapshot);
    return {std::move(snapshot), std::move(members)};
  }

  void refuse_if_changed(int64_t id) {
    const state::Review review = registry_.work.reviews.find_held(id);
    const auto [snapshot, members] = read_again(review);
    auto now = as_it_is(state_, snapshot, review, members);
    if (is_as_seen(review, now)) return;
    // Only a dry run finds one, which may be this very review's.
    if (!state_.journal.pending().empty())
      throw Error(Fault::Unavailable, "A merge that was cut short has yet to be finished");
    if (now) now->detail.clear();  // Its evidence was about other values.
    renew(state_, id, now);
    registry_.work.reviews.find(id);  // Throws, and names the successor.
  }

  /// The merge of each part, in their order. Throws unless each has one.
  state::Entries one_for_each(const Acceptance& acceptance, const state::Entries& entries) {
    state::Entries merges;
    for (const Task& task : acceptance.tasks) {
      const auto entry = std::ranges::find_if(entries, [&](const state::Entry& it) {
        return merge::contains(it.plan.members, task.group.members.front());
      });
      if (entry != entries.end() && count_name(*entry) != "failed") {
        merges.push_back(*entry);
        continue;
      }
      const bool is_held = state_.reviews.find(task.review)->status == ReviewStatus::Held;
      const auto rest =
          is_held ? "" : ". Other parts were merged; withdraw the review to undo that";
      if (entry != entries.end()) throw Error(Fault::Store, "{}{}", entry->note.message, rest);
      if (is_held) refuse_if_changed(task.review);
      throw Error(Fault::Conflict, "Review {} leaves nothing to merge{}", task.review, rest);
    }
    return merges;
  }

  /// A rejected group is held again, unless its records were erased.
  void withdraw_unmerged(state::Review review) {
    const state::Event withdrawal{.action = "withdraw", .review = review.id};
    if (review.status == ReviewStatus::Held || review.topic.empty())
      return state_.reviews.decide(withdrawal);
    const auto read = read_again(review);
    // The undo is overruled with the rejection, so the next sweep weighs the group afresh.
    if (review.note.reason == state::kUndoneReason) review.note = kWithdrawn;
    state_.database.transaction([&] {
      state_.reviews.decide(withdrawal);
      if (const auto now = as_it_is(state_, read.first, review, read.second))
        state_.reviews.add(*now);
    });
  }

  Registry& registry_;
  state::State& state_;
};

}  // namespace

std::shared_ptr<ReviewKind> group_reviews(Registry& registry) {
  return std::make_shared<GroupReviews>(registry);
}

}  // namespace reconciler::service
