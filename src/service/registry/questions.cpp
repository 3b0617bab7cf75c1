#include "questions.hpp"

#include <fmt/format.h>

#include "reconciler/service/registry/history.hpp"
#include "reconciler/service/registry/task.hpp"
#include "verdicts.hpp"

namespace reconciler::service {
namespace {

/// One of a pair of look-alikes.
struct Alike {
  Alike(const merge::Snapshot& snapshot, rdf::Term person) : term(std::move(person)) {
    const merge::KeyScheme& scheme = *snapshot.profile().scheme;
    for (const std::string& key : snapshot.keys_of(term)) {
      if (!scheme.is_valid(key)) continue;
      (&scheme == &merge::rrn_scheme() && merge::is_bis(key) ? provisional : settled) = key;
    }
  }

  const std::string& key() const { return settled.empty() ? provisional : settled; }
  std::string identity() const { return key().empty() ? term.name() : key(); }
  auto rank() const { return std::tuple(settled.empty(), provisional.empty(), term); }

  rdf::Term term;
  std::string settled;
  std::string provisional;
};

/// Two who both have a valid key of a kind are two people, or else the sweep's.
bool show_lookalikes(const merge::Snapshot& snapshot, const rdf::Terms& members,
                     state::Review& review) {
  Alike partner(snapshot, members.front()), other(snapshot, members.back());
  if (other.rank() < partner.rank()) std::swap(partner, other);
  if (!snapshot.has_type(partner.term) || !snapshot.has_type(other.term) ||
      !other.settled.empty() || (!other.provisional.empty() && !partner.provisional.empty())) {
    return false;
  }
  review.topic = fmt::format("{} ~ {}", partner.identity(), other.identity());
  review.plan = merge::describe_group(snapshot, {partner.key(), members},
                                      partner.key().empty() ? rdf::Term() : partner.term);
  return true;
}

bool show_group(const merge::Snapshot& snapshot, const rdf::Terms& members, state::Review& review) {
  if (review.kind == kLookalikeReview) return show_lookalikes(snapshot, members, review);
  const merge::Group candidates{review.plan.key, members, review.kind == kNamed};
  if (review.kind == state::kKinds(state::Kind::Merge) && !candidates.key.empty()) {
    const auto group = merge::confirm_group(snapshot, candidates);
    if (group) review.plan = merge::describe_group(snapshot, *group);
    return group.has_value();
  }
  // Retired nodes have no records to compare.
  if (review.kind != state::kKinds(state::Kind::LateNode))
    review.plan = merge::describe_group(snapshot, candidates, members.front());
  return !snapshot.about(members.front()).empty();
}

}  // namespace

int64_t ask(state::State& state, const merge::Profile& profile, state::Review review) {
  review.version = Verdicts(state, profile, review.kind, review.plan).version();
  return state.reviews.add(review);
}

rdf::Terms living_members(state::Journal& journal, const state::Review& review) {
  const rdf::Terms retired = journal.perhaps_retired(review.plan.members);
  rdf::Terms members;
  rdf::TermSet taken;
  for (rdf::Term member : review.plan.members) {
    if (merge::contains(retired, member) && (members.empty() || !review.kind.starts_with("late")))
      member = resolve(journal, member).living;
    if (taken.insert(member).second) members.push_back(std::move(member));
  }
  return members;
}

std::optional<state::Review> as_it_is(state::State& state, const merge::Snapshot& snapshot,
                                      state::Review review, const rdf::Terms& members) {
  const state::Review seen = review;
  if (members.size() < 2 || !show_group(snapshot, members, review)) return std::nullopt;
  const Verdicts verdicts(state, snapshot.profile(), review.kind, review.plan);
  review.version = verdicts.version();
  if (seen.status == state::ReviewStatus::Held && is_as_seen(seen, review)) return review;
  if (verdicts.standing() == Standing::Rejected) return std::nullopt;
  if (verdicts.standing() == Standing::PartlyDecided) {
    review.note = verdicts.hold();
  } else if (review.note.reason == kDecidedBefore || review.note.reason == kNewEvidence) {
    review.note = kWithdrawn;
  }
  return review;
}

bool is_as_seen(const state::Review& seen, const std::optional<state::Review>& now) {
  // Version 0.2.0 told that there were decisions, but did not note which.
  const bool was_told = seen.version.empty() && seen.note.reason == kDecidedBefore;
  return now && state::shows_the_same(now->plan, seen.plan) &&
         (now->version == seen.version || now->version.empty() || was_told);
}

void renew(state::State& state, int64_t id, const std::optional<state::Review>& now) {
  state.database.transaction([&] {
    const int64_t successor = now ? state.reviews.add(*now) : 0;
    if (successor != id) state.reviews.supersede(id, successor);
  });
}

void renew_suggestions(state::State& state, const merge::Profile& profile, const merge::Plan& plan,
                       const std::vector<state::ReviewOverlap>& naming_its_members) {
  for (const state::ReviewOverlap& overlap : naming_its_members) {
    if (overlap.kind != kLookalikeReview) continue;
    const state::Review review = state.reviews.find(overlap.id).value();
    if (review.status != state::ReviewStatus::Held || review.profile != profile.name) continue;
    const rdf::Terms members = living_members(state.journal, review);
    rdf::Quads records = review.plan.records;
    records.insert(records.end(), plan.records.begin(), plan.records.end());
    const auto now =
        as_it_is(state, snapshot_of(profile, members, records, plan.change), review, members);
    if (!is_as_seen(review, now)) renew(state, review.id, now);
  }
}

}  // namespace reconciler::service
