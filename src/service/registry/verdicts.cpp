#include "verdicts.hpp"

#include <fmt/ranges.h>

#include <set>

#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/service/registry/history.hpp"

namespace reconciler::service {
namespace {

using state::ReviewStatus;

/// A field and its value. A key has no field.
using Fact = std::pair<rdf::Term, std::string>;
using Facts = rdf::TermMap<std::set<Fact>>;

/// What speaks for two members being one if both have it.
Facts facts_in(const merge::Profile& profile, const merge::Plan& plan) {
  const merge::Snapshot snapshot = snapshot_of(profile, plan.members, plan.records);
  Facts facts;
  for (const rdf::Term& member : plan.members) {
    for (std::string& key : snapshot.keys_of(member)) facts[member].emplace(rdf::Term(), key);
    rdf::Terms subjects = snapshot.nodes_of(member);
    subjects.push_back(member);
    for (const rdf::Term& subject : subjects) {
      for (const rdf::Quad& quad : snapshot.about(subject)) {
        const rdf::Term& field = quad.predicate;
        if (quad.object.is_literal() && !select::is_blank(quad.object.value()) &&
            field != profile.modified && field != profile.key_value() &&
            !merge::contains(profile.guards.gender, field)) {
          facts[member].emplace(field, quad.object.value());
        }
      }
    }
  }
  return facts;
}

/// Whether two members share a fact that no decision saw on both.
bool shares_unseen(const merge::Profile& profile, Facts now, const std::vector<Verdict>& verdicts) {
  Facts seen;
  for (const Verdict& verdict : verdicts) {
    const state::Review& review = verdict.review;
    Facts then = facts_in(profile, review.plan);
    for (size_t index = 0; index < verdict.living.size(); ++index) {
      const rdf::Term& living = verdict.living[index];
      seen[living].merge(then[review.plan.members[index]]);
      if (!review.plan.records.empty()) continue;
      // Its records were erased. All that is certain is that look-alikes shared no key.
      for (const Fact& fact : now[living]) {
        if (fact.first || review.kind != kLookalikeReview) seen[living].insert(fact);
      }
    }
  }
  std::map<Fact, size_t> holders;
  for (const auto& [member, facts] : now) {
    for (const Fact& fact : facts) ++holders[fact];
  }
  for (const auto& [member, facts] : now) {
    for (const Fact& fact : facts) {
      if (holders[fact] > 1 && !seen[member].contains(fact)) return true;
    }
  }
  return false;
}

std::vector<size_t> parts_decided(state::Journal& journal, const state::Review& review) {
  std::vector<size_t> parts = review.parts;
  if (!parts.empty()) return parts;
  // Version 0.2.0 noted whom an acceptance left out only in its merge.
  const auto merged = journal.find(review.merge);
  for (const rdf::Term& member : review.plan.members)
    parts.push_back(merged ? merge::contains(merged->plan.members, member) : parts.size());
  return parts;
}

Verdict verdict_of(state::Journal& journal, state::Review review,
                   const rdf::TermMap<rdf::Term>& renamed) {
  const rdf::Terms& members = review.plan.members;
  rdf::TermMap<rdf::Term> successors;
  for (const rdf::Term& member : journal.perhaps_retired(members))
    successors[member] = resolve(journal, member).living;
  // A decision on late links is about the retired IRIs themselves.
  const bool is_late = review.kind.starts_with("late");
  const std::vector<size_t> parts = parts_decided(journal, review);
  Verdict verdict;
  for (size_t index = 0; index < members.size(); ++index) {
    rdf::Term living = members[index];
    if (!is_late || index == 0) {
      if (successors.contains(living)) living = successors.at(living);
      if (renamed.contains(living)) living = renamed.at(living);
    }
    size_t& part = verdict.parts.try_emplace(living, parts[index]).first->second;
    // One who was made of several parts is apart from the rest of each.
    if (part != parts[index]) part = members.size() + index + 1;
    verdict.living.push_back(std::move(living));
  }
  verdict.review = std::move(review);
  return verdict;
}

bool separates_any(const Verdict& verdict) {
  return std::ranges::any_of(
      verdict.parts, [&](const auto& it) { return it.second != verdict.parts.begin()->second; });
}

bool separate_all(const std::vector<Verdict>& verdicts, const rdf::Terms& members) {
  constexpr size_t kUnnamed = SIZE_MAX;
  std::vector<std::vector<size_t>> numbers;
  for (const Verdict& verdict : verdicts) {
    std::vector<size_t>& parts = numbers.emplace_back();
    for (const rdf::Term& member : members)
      parts.push_back(verdict.parts.contains(member) ? verdict.parts.at(member) : kUnnamed);
  }
  for (size_t a = 0; a < members.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      const auto separates = [&](const std::vector<size_t>& parts) {
        return parts[a] != parts[b] && parts[a] != kUnnamed && parts[b] != kUnnamed;
      };
      if (std::ranges::none_of(numbers, separates)) return false;
    }
  }
  return true;
}

/// The IRIs that the snapshot shows as merged into a member.
rdf::TermMap<rdf::Term> former_names(const merge::Snapshot& snapshot, const rdf::Terms& members) {
  rdf::TermMap<rdf::Term> names;
  for (const rdf::Term& member : members) {
    for (const rdf::Quad& link : snapshot.toward(member)) {
      if (link.predicate == rdf::kSameAs) names[link.subject] = member;
    }
  }
  for (const rdf::Term& member : members) names.erase(member);
  return names;
}

}  // namespace

Verdicts::Verdicts(state::State& state, const merge::Profile& profile, std::string_view kind,
                   const merge::Plan& group, const merge::Snapshot* planned) {
  const bool is_by_key = kind == state::kKinds(state::Kind::Merge) && !group.key.empty();
  const auto renamed = planned ? former_names(*planned, group.members) : rdf::TermMap<rdf::Term>();
  rdf::Terms names = group.members;
  for (const auto& [former, member] : renamed) names.push_back(former);
  bool is_asked_again = false;
  for (const state::ReviewOverlap& overlap : state.reviews.naming(names)) {
    if (overlap.status == ReviewStatus::Held) {
      if (overlap.shared < 2) continue;
      is_asked_again |= overlap.reason == kNewEvidence;
      standing_ = std::max(
          standing_, overlap.reason == state::kUndoneReason ? Standing::Undone : Standing::Held);
      continue;
    }
    Verdict verdict = verdict_of(state.journal, state.reviews.find(overlap.id).value(), renamed);
    // A newcomer with a key that several people have may be any of them.
    const bool shares_the_key = is_by_key && overlap.topic == group.key && separates_any(verdict);
    const rdf::TermSet members(group.members.begin(), group.members.end());
    std::erase_if(verdict.parts, [&](const auto& it) { return !members.contains(it.first); });
    if (separates_any(verdict) || (shares_the_key && !verdict.parts.empty()))
      verdicts_.push_back(std::move(verdict));
  }
  if (verdicts_.empty()) return;
  standing_ = Standing::PartlyDecided;
  if (!separate_all(verdicts_, group.members)) return;
  Facts facts = facts_in(profile, group);
  for (const rdf::Term& member : group.members) {
    if (is_by_key) facts[member].emplace(rdf::Term(), group.key);
  }
  has_new_evidence_ = (group.records.empty() && is_asked_again) ||
                      shares_unseen(profile, std::move(facts), verdicts_);
  if (!has_new_evidence_) standing_ = Standing::Rejected;
}

merge::Hold Verdicts::hold() const {
  const std::string who = fmt::format("review{} {}", verdicts_.size() > 1 ? "s" : "", version());
  if (has_new_evidence_) {
    return {std::string(kNewEvidence),
            fmt::format("They were kept apart by {}, but have more in common since.", who)};
  }
  return {std::string(kDecidedBefore),
          fmt::format("An earlier decision keeps some members apart: {}.", who)};
}

std::string Verdicts::version() const {
  std::vector<int64_t> ids;
  ids.reserve(verdicts_.size());
  for (const Verdict& verdict : verdicts_) ids.push_back(verdict.review.id);
  return fmt::to_string(fmt::join(ids, ", "));
}

state::Entries merges_of(state::Journal& journal, const state::Review& review) {
  std::map<int64_t, state::Entry> found;
  if (auto first = journal.find(review.merge)) found[first->id] = std::move(*first);
  std::map<size_t, rdf::Terms> parts;
  for (size_t index = 0; review.merge != 0 && index < review.parts.size(); ++index)
    parts[review.parts[index]].push_back(review.plan.members.at(index));
  for (const auto& [number, members] : parts) {
    if (parts.size() < 2 || members.size() < 2) continue;
    for (state::Entry& entry : journal.mentioning(members.front())) {
      if (entry.review == review.id &&
          (entry.is_in_effect() || entry.status == state::Status::Undone))
        found[entry.id] = std::move(entry);
    }
  }
  state::Entries merges;
  for (auto& [id, entry] : found) merges.push_back(std::move(entry));
  return merges;
}

merge::Snapshot snapshot_of(const merge::Profile& profile, const rdf::Terms& members,
                            rdf::Quads records, const rdf::Change& change) {
  for (const rdf::Term& member : members) records.push_back({member, rdf::kType, profile.type, {}});
  merge::sort_unique(records);
  rdf::Terms resources;
  for (const rdf::Quads* quads : {&std::as_const(records), &change.add}) {
    for (const rdf::Quad& quad : *quads) {
      resources.push_back(quad.subject);
      if (!quad.object.is_literal()) resources.push_back(quad.object);
    }
  }
  merge::Snapshot snapshot(profile);
  snapshot.learn(resources, records, [](const rdf::Terms&) { return merge::Exclusions(); });
  snapshot.apply(change);
  return snapshot;
}

}  // namespace reconciler::service
