#include "reverted.hpp"

#include <spdlog/spdlog.h>

#include "reconciler/merge/undo.hpp"
#include "reconciler/service/registry/history.hpp"

namespace reconciler::service {
namespace {

/// The merges in effect that retired one of these, who has not heard of it.
std::map<int64_t, state::Entry> merges_of_the_living(Registry& registry,
                                                     const rdf::Terms& persons) {
  merge::Snapshot snapshot(registry.options.profiles.standard());
  learn_new(persons, registry.store, snapshot);
  std::map<int64_t, state::Entry> merges;
  for (const rdf::Term& person : persons) {
    if (!merge::was_never_retired(snapshot, person)) continue;
    for (state::Entry& entry : registry.state.journal.mentioning(person)) {
      if (entry.is_in_effect() && merge::successors_in(entry.plan).contains(person))
        merges[entry.id] = std::move(entry);
    }
  }
  return merges;
}

/// Other additions, to a shared node, may have been made by other merges too.
rdf::Quads traces_of(const merge::Plan& plan) {
  rdf::Quads traces = plan.change.add;
  std::erase_if(traces, [&](const rdf::Quad& quad) {
    return quad.subject != plan.master() && quad.object != plan.master();
  });
  return traces;
}

}  // namespace

void notice_reverted_merges(Registry& registry, const Merger::Turn& turn, rdf::Terms living) {
  state::State& state = registry.state;
  living = state.journal.perhaps_retired(std::move(living));
  merge::sort_unique(living);
  // A blank node gets no `owl:sameAs`, so nothing shows that it was retired.
  std::erase_if(living, [&](const rdf::Term& person) {
    return person.is_blank() || resolve(state.journal, person).merges.empty();
  });
  if (living.empty()) return;
  registry.merger.recover(turn);
  auto merges = merges_of_the_living(registry, living);
  rdf::Quads traces;
  for (const auto& [id, merged] : merges) {
    for (rdf::Quad& quad : traces_of(merged.plan)) traces.push_back(std::move(quad));
  }
  const rdf::QuadSet present = registry.store.present(traces);
  std::erase_if(merges, [&](const auto& numbered) {
    const rdf::Quads own = traces_of(numbered.second.plan);
    return std::any_of(own.begin(), own.end(), [&](auto& quad) { return present.contains(quad); });
  });
  if (merges.empty()) return;
  state.database.transaction([&] {
    for (auto& [id, merged] : merges) {
      merged.status = state::Status::Reverted;
      merged.note.message = "The store no longer shows it, as after restoring a backup";
      state.journal.update(merged);
      const state::Author service{"(service)", merged.note.message};
      state.history.add({.action = "reverted", .by = service, .merge = id});
      if (merged.review != 0)
        state.reviews.decide({.action = "withdraw", .by = service, .review = merged.review});
    }
  });
  spdlog::warn("The store no longer shows {} merges; was it restored from a backup?",
               merges.size());
}

}  // namespace reconciler::service
