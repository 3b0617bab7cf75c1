#include "late_updates.hpp"

#include <spdlog/spdlog.h>

#include "isolate.hpp"
#include "outcome_metrics.hpp"
#include "verified_write.hpp"

namespace reconciler::service {
namespace {

struct Watch {
  state::Entry entry;
  rdf::Change expected;  ///< Its additions belong in the store, and its removals do not.
};

std::vector<Watch> watches_in(state::State& state) {
  std::vector<Watch> watches;
  for (const auto& [id, expected] : state.doubts.overruled()) {
    auto entry = state.journal.find(id);
    if (!entry) continue;  // Erased.
    Watch& watch = watches.emplace_back(Watch{std::move(*entry)});
    const rdf::Change& change = watch.entry.plan.change;
    for (const rdf::Quads* quads : {&change.add, &change.remove, &change.remove_last}) {
      for (const rdf::Quad& quad : *quads) {
        if (const auto belongs = expected.find(quad.hash()); belongs != expected.end())
          (belongs->second ? watch.expected.add : watch.expected.remove).push_back(quad);
      }
    }
  }
  return watches;
}

/// Leaves in each watch only what is not as expected.
void keep_damage(store::QuadStore& store, std::span<Watch> watches) {
  rdf::Quads all;
  for (const auto& [entry, expected] : watches) {
    all.insert(all.end(), expected.add.begin(), expected.add.end());
    all.insert(all.end(), expected.remove.begin(), expected.remove.end());
  }
  const rdf::QuadSet present = store.present(all);
  const auto is_present = [&](const rdf::Quad& quad) { return present.contains(quad); };
  for (Watch& watch : watches) {
    std::erase_if(watch.expected.add, is_present);
    std::erase_if(watch.expected.remove, std::not_fn(is_present));
  }
}

}  // namespace

void doubt_pending_entries(state::State& state) {
  const state::Time until = state::now() + kLatestLanding;
  const state::Entries pending = state.journal.pending();
  state.database.transaction([&] {
    for (const state::Entry& entry : pending) {
      const rdf::Change& change = entry.plan.change;
      // While it is adding, what it deletes is its own additions.
      const bool removing = entry.status == state::Status::Removing;
      state.doubts.add({.add = change.add, .remove = removing ? change.removals() : change.add},
                       until);
    }
  });
}

void settle_doubts(state::State& state, const state::Entry& entry) {
  if (state.doubts.empty()) return;
  if (entry.undoes != 0) {
    // What an incomplete merge left in the store is not among its undo's additions.
    rdf::Quads back = state.journal.find(entry.undoes).value().plan.change.removals();
    const rdf::QuadSet withheld(entry.plan.withheld.begin(), entry.plan.withheld.end());
    std::erase_if(back, [&](const rdf::Quad& quad) { return withheld.contains(quad); });
    state.doubts.settle({.add = std::move(back)}, entry.undoes);
  }
  state.doubts.settle(entry.plan.change, entry.id);
}

bool repair_late_updates(store::QuadStore& store, state::State& state) {
  if (state.doubts.empty()) return false;
  const state::Time start = state::now();
  std::vector<Watch> watches = watches_in(state);
  isolating_refusals(
      std::span(watches), [&](std::span<Watch> some) { keep_damage(store, some); },
      [](Watch& watch, const char* /*message*/) { watch.expected = {}; });
  std::erase_if(watches, [](const Watch& watch) { return watch.expected.empty(); });

  std::vector<Write> additions;
  std::vector<Write> removals;
  additions.reserve(watches.size());
  for (const Watch& watch : watches) additions.push_back({{.add = watch.expected.add}});
  VerifiedWriter writer(store, state.doubts);
  const ReadBack added = writer.add(std::move(additions));
  for (size_t index = 0; index < watches.size(); ++index) {
    removals.push_back({{.remove = watches[index].expected.remove}});
    if (added.failures.contains(index)) removals.back() = {};
  }
  const ReadBack removed = writer.remove(std::move(removals));
  for (size_t index = 0; index < watches.size(); ++index) {
    auto& [entry, damage] = watches[index];
    const bool failed = added.failures.contains(index) || removed.failures.contains(index);
    entry.note.message = fmt::format(
        "An update that had got no answer landed late and changed {} of these quads. They {} "
        "repaired at {}",
        damage.add.size() + damage.remove.size(), failed ? "could not be" : "were",
        state::iso_text(state::now()));
    state.journal.update(entry);
    spdlog::warn("Entry {}: {}", entry.id, entry.note.message);
    (failed ? outcome_metrics().failures : outcome_metrics().repairs).add();
  }
  state.doubts.expire(start);
  return !watches.empty();
}

}  // namespace reconciler::service
