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
  resolution.profile = retiring->profile;
  resolution.merges.push_back(retiring->id);
  return true;
}

/// A person's entries and reviews, found by following keys and IRIs from one merge to the next.
class Trail {
 public:
  Trail(Registry& registry, const merge::Profile& profile, const std::string& key_text,
        const rdf::Term& iri)
      : state_(registry.state) {
    follow_key(profile.name, profile.scheme->key_of(key_text).value_or(""));
    follow_person(iri);
  }

  state::Concern concern() const {
    state::Concern ids;
    for (const auto& [id, entry] : entries) ids.merges.push_back(id);
    for (const auto& [id, review] : reviews) ids.reviews.push_back(id);
    return ids;
  }

  std::set<std::pair<std::string, std::string>> keys;  ///< Each after its profile.
  rdf::Terms persons;
  std::map<int64_t, state::Entry> entries;
  std::map<int64_t, state::Review> reviews;

 private:
  void follow_key(const std::string& profile, const std::string& key) {
    if (key.empty() || !keys.emplace(profile, key).second) return;
    for (const state::Entry& entry : state_.journal.with_key(key)) {
      if (entry.profile == profile) follow_entry(entry);
    }
    for (const state::Review& review : state_.reviews.with_key(key)) {
      if (review.profile == profile) reviews[review.id] = review;
    }
  }

  void follow_person(const rdf::Term& person) {
    if (!person || merge::contains(persons, person)) return;
    persons.push_back(person);
    for (const state::Entry& entry : state_.journal.mentioning(person)) {
      if (merge::contains(entry.plan.members, person)) follow_entry(entry);
    }
    for (const auto& overlap : state_.reviews.naming({person}, /*withdrawn_too=*/true)) {
      // A decision stays findable by a successor even when that merge is undone.
      const state::Review review = state_.reviews.find(overlap.id).value();
      if (merge::contains(review.plan.members, person)) reviews[review.id] = review;
    }
  }

  void follow_entry(const state::Entry& entry) {
    if (!entries.emplace(entry.id, entry).second) return;
    if (const auto review = state_.reviews.find(entry.review)) reviews[review->id] = *review;
    // The members of a group that was not merged may be other people.
    if (!entry.is_in_effect()) return;
    for (const rdf::Term& member : entry.plan.members) follow_person(member);
    follow_key(entry.profile, entry.plan.key);
  }

  state::State& state_;
};

/// Returns the number of entries and reviews that told anything.
int64_t erase_trail(state::State& state, Trail&& trail) {
  int64_t count = std::ssize(trail.entries);
  state.history.erase(trail.concern());
  for (auto& [id, review] : trail.reviews) {
    count += review.plan.records.empty() ? 0 : 1;
    // Without the merges, nothing would tell whom a decision has come to be about.
    for (rdf::Term& member : review.plan.members) member = resolve(state.journal, member).living;
    state.reviews.erase(review);
  }
  for (const auto& [id, entry] : trail.entries) state.journal.remove(entry);
  if (!trail.entries.empty()) state.erase_links(trail.persons);
  for (const auto& [profile, key] : trail.keys) state.queue.erase(key, {});
  state.queue.erase("", trail.persons);
  state.history.add({.action = "erase", .detail = fmt::format(R"({{"erased":{}}})", count)});
  return count;
}

/// An IRI counts only if it is a person's: every merge names a class and a graph.
rdf::Terms persons_in_store(Registry& registry, const merge::Profile& profile,
                            const std::string& key_text, const rdf::Term& iri) {
  rdf::Terms persons;
  if (iri && merge::contains(registry.store.typed_among({iri}, {profile.type}).resources, iri))
    persons.push_back(iri);
  if (!profile.scheme->key_of(key_text)) return persons;
  for (auto& keyed : registry.store.find_keys(profile, profile.scheme->usual_spellings(key_text)))
    persons.push_back(std::move(keyed.person));
  return persons;
}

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

Activity activity_since(Registry& registry, const merge::Profile& profile, state::Time first) {
  return {registry.state.journal.merges_by_day(first, profile.name),
          registry.state.reviews.raised_by_day(first, profile.name)};
}

state::Concern concern_of(Registry& registry, const merge::Profile& profile,
                          const std::string& key_text, const rdf::Term& iri) {
  return Trail(registry, profile, key_text, iri).concern();
}

int64_t erase_history(Registry& registry, const merge::Profile& profile,
                      const std::string& key_text, const rdf::Term& iri) {
  const Merger::Turn turn(registry.merger);
  registry.merger.recover(turn);
  Trail trail(registry, profile, key_text, iri);
  const bool was_merged = !trail.entries.empty() && !trail.persons.empty();
  int64_t count = 0;
  registry.state.database.transaction([&] {
    // They may have been deleted from the store just before, without a delta.
    registry.directories.look_again(trail.persons, profile.scheme->key_of(key_text).value_or(""));
    for (const auto& [name, key] : trail.keys) registry.key_leads.forget(name, key);
    count = erase_trail(registry.state, std::move(trail));
  });
  registry.state.database.purge();
  registry.store.purge();
  if (was_merged) return count;
  // They may still be linked to in the merges of others. This comes last, as the store may be down.
  const rdf::Terms persons = persons_in_store(registry, profile, key_text, iri);
  registry.state.database.transaction([&] { registry.state.erase_links(persons); });
  registry.state.database.purge();
  return count;
}

void expire_history(Registry& registry) {
  if (registry.options.retention_days == 0) return;
  const state::Time before = state::now() - registry.options.retention_days * state::kDay;
  const Merger::Turn turn(registry.merger);
  registry.merger.recover(turn);
  registry.state.journal.expire(before);
  registry.state.reviews.expire(before);
  registry.state.history.expire(before);
  registry.state.database.purge();
  registry.store.purge();
}

}  // namespace reconciler::service
