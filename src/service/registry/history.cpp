#include "reconciler/service/registry/history.hpp"

#include <set>

#include "reconciler/base/error.hpp"

namespace reconciler::service {
namespace {

/// Follows one merge that retired `resolution.living`, if there is one that has not been followed.
bool follow_retirement(state::Journal& journal, Resolution& resolution) {
  const int64_t after = resolution.merges.empty() ? 0 : resolution.merges.back();
  std::optional<state::Entry> retiring;
  for (state::Entry& entry : journal.mentioning(resolution.living, after)) {
    if (!entry.is_in_effect() || entry.plan.retired.empty()) continue;
    if (entry.kind == state::Kind::Merge && entry.plan.master() == resolution.living) {
      retiring.reset();  // It has come back to life since.
    } else if (!retiring && merge::successors_in(entry.plan).contains(resolution.living)) {
      retiring = std::move(entry);
    }
  }
  if (!retiring) return false;
  resolution.living = merge::successors_in(retiring->plan).at(resolution.living);
  resolution.is_node =
      retiring->kind == state::Kind::LateNode || resolution.living != retiring->plan.master();
  resolution.merges.push_back(retiring->id);
  return true;
}

/// Gathers a person's history by following keys and IRIs from one entry to the next.
class Erasure {
 public:
  explicit Erasure(state::State& state) : state_(state) {}

  void erase_key(const std::string& key) {
    if (key.empty() || !keys_.insert(key).second) return;
    for (const state::Entry& entry : state_.journal.with_key(key)) erase(entry);
    for (const state::Review& review : state_.reviews.on_topic(key)) erase(review);
    state_.queue.erase(key, {});
  }

  void erase_person(const rdf::Term& person) {
    if (!person || !persons_.insert(person).second) return;
    for (const state::Entry& entry : state_.journal.mentioning(person)) {
      if (merge::contains(entry.plan.members, person)) erase(entry);
    }
    for (const state::ReviewOverlap& overlap : state_.reviews.naming({person})) {
      if (const auto review = state_.reviews.find(overlap.id)) erase(*review);
    }
    state_.queue.erase("", {person});
  }

  int64_t count() const { return entries_.size() + reviews_.size(); }

 private:
  void erase(const state::Entry& entry) {
    if (!entries_.insert(entry.id).second) return;
    state_.journal.remove(entry);
    // The members of a group that was not merged may be other people.
    if (!entry.is_in_effect()) return;
    for (const rdf::Term& member : entry.plan.members) erase_person(member);
    erase_key(entry.plan.key);
  }

  void erase(const state::Review& review) {
    if (!review.plan.records.empty() && reviews_.insert(review.id).second)
      state_.reviews.erase(review);
  }

  state::State& state_;
  std::set<std::string> keys_;
  rdf::TermSet persons_;
  std::set<int64_t> entries_;
  std::set<int64_t> reviews_;
};

}  // namespace

Resolution resolve(state::Journal& journal, const rdf::Term& iri) {
  Resolution resolution{iri};
  while (follow_retirement(journal, resolution)) continue;
  return resolution;
}

state::Entry find_merge(Registry& registry, int64_t id) {
  auto entry = registry.state.journal.find(id);
  if (!entry || !entry->changed_store()) {
    throw Error(Fault::NotFound, "There is no merge {}", id);
  }
  return std::move(*entry);
}

state::Entries find_merges(Registry& registry, const state::Search& search) {
  return registry.state.journal.search(search);
}

Activity activity_since(Registry& registry, state::Time first) {
  return {registry.state.journal.merges_by_day(first), registry.state.reviews.raised_by_day(first)};
}

int64_t erase_history(Registry& registry, const std::string& key_text, const rdf::Term& iri) {
  const merge::Profile& profile = registry.options.profile;
  const Merger::Turn turn(registry.merger);
  registry.merger.recover(turn, profile);
  Erasure erasure(registry.state);
  registry.state.database.transaction([&] {
    erasure.erase_key(profile.scheme->key_of(key_text).value_or(""));
    erasure.erase_person(iri);
  });
  registry.state.database.purge();
  registry.store.purge();
  return erasure.count();
}

void expire_history(Registry& registry) {
  if (registry.options.retention_days == 0) return;
  const state::Time before = state::now() - registry.options.retention_days * state::kDay;
  const Merger::Turn turn(registry.merger);
  registry.merger.recover(turn, registry.options.profile);
  registry.state.journal.expire(before);
  registry.state.reviews.expire(before);
  registry.state.database.purge();
  registry.store.purge();
}

}  // namespace reconciler::service
