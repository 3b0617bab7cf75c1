#include "verified_write.hpp"

#include <future>

#include "isolate.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::service {
namespace {

constexpr int kWriteAttempts = 4;
constexpr size_t kAdditionsPerPortion = 3000;

/// What is still to be written of one entry: additions, or else removals.
struct Outstanding {
  size_t entry;
  rdf::Change change;
};

template <class Items>
void append_all(Items& to, const Items& from) {
  to.insert(to.end(), from.begin(), from.end());
}

rdf::Change joined(std::span<const Outstanding> parts) {
  rdf::Change all;
  for (const Outstanding& part : parts) {
    append_all(all.add, part.change.add);
    append_all(all.moves, part.change.moves);
    append_all(all.remove, part.change.remove);
    append_all(all.remove_last, part.change.remove_last);
  }
  return all;
}

void narrow(std::span<Outstanding> parts, const rdf::QuadSet& present) {
  const auto is_present = [&](const rdf::Quad& quad) { return present.contains(quad); };
  for (Outstanding& part : parts) {
    std::erase_if(part.change.add, is_present);
    std::erase_if(part.change.moves, [&](const rdf::Move& move) { return is_present(move.to); });
    std::erase_if(part.change.remove, std::not_fn(is_present));
    std::erase_if(part.change.remove_last, std::not_fn(is_present));
  }
}

/// A store inserts graph by graph, so each graph stays together. The largest go first, since they
/// have something on most subjects.
std::vector<rdf::Quads> portions_by_graph(rdf::Quads quads) {
  rdf::TermMap<size_t> sizes;
  for (const rdf::Quad& quad : quads) ++sizes[quad.graph];
  std::stable_sort(quads.begin(), quads.end(), [&](const rdf::Quad& a, const rdf::Quad& b) {
    return std::tie(sizes[b.graph], a.graph) < std::tie(sizes[a.graph], b.graph);
  });
  std::vector<rdf::Quads> portions(quads.size() / kAdditionsPerPortion + 1);
  for (size_t index = 0; index < quads.size(); ++index)
    portions[index * portions.size() / quads.size()].push_back(std::move(quads[index]));
  return portions;
}

/// The same quads, each with the last portion that has its subject.
std::vector<rdf::Quads> by_last_of_subject(const std::vector<rdf::Quads>& portions) {
  std::vector<rdf::Quads> regrouped(portions.size());
  rdf::TermMap<size_t> last;
  for (size_t index = portions.size(); index-- > 0;) {
    for (const rdf::Quad& quad : portions[index])
      regrouped[last.try_emplace(quad.subject, index).first->second].push_back(quad);
  }
  return regrouped;
}

/// The quick way for a large batch: each subject is read back once it is complete, while the next
/// portions are written. Moves are left outstanding, and so is everything after a refusal.
void add_in_portions(store::QuadStore& store, std::span<Outstanding> parts) {
  rdf::Quads all = joined(parts).add;
  if (all.size() <= kAdditionsPerPortion) return;
  std::erase_if(all, [](const rdf::Quad& quad) { return rdf::is_fragile(quad.object); });
  const std::vector<rdf::Quads> portions = portions_by_graph(std::move(all));
  const std::vector<rdf::Quads> complete = by_last_of_subject(portions);
  try {
    std::vector<std::future<rdf::QuadSet>> readings;
    for (size_t index = 0; index < portions.size(); ++index) {
      store.apply({portions[index]});
      const auto read_back = [&, index] { return store.present(complete[index]); };
      readings.push_back(std::async(std::launch::async, telemetry::for_this_call(read_back)));
    }
    rdf::QuadSet arrived;
    for (auto& reading : readings) arrived.merge(reading.get());
    narrow(parts, arrived);
  } catch (const Error& error) {
    if (error.fault() != Fault::Store) throw;
  }
}

WriteFailures write_until_verified(store::QuadStore& store, std::vector<Outstanding> parts) {
  WriteFailures failures;
  for (int attempt = 0;; ++attempt) {
    std::erase_if(parts, [](const Outstanding& part) { return part.change.empty(); });
    if (parts.empty() || attempt == kWriteAttempts) break;
    const auto write = [&](std::span<Outstanding> some) {
      const rdf::Change all = joined(some);
      attempt == 0 ? store.apply(all) : store.repeat(all);
      narrow(some, store.present(all.add.empty() ? all.removals() : all.add));
    };
    isolating_refusals(std::span(parts), write, [&](Outstanding& part, const char* message) {
      failures[part.entry] = message;
      part.change = {};
    });
  }
  for (const auto& [entry, change] : parts) {
    failures[entry] =
        change.add.empty()
            ? fmt::format("The store keeps {} quads that it was told to delete",
                          change.removals().size())
            : fmt::format("The store lacks {} quads that it was told to insert", change.add.size());
  }
  return failures;
}

}  // namespace

WriteFailures write_additions(store::QuadStore& store, const state::Entries& entries) {
  std::vector<Outstanding> parts;
  for (const state::Entry& entry : entries) {
    parts.push_back({parts.size(), {entry.plan.change.add, entry.plan.change.moves}});
  }
  add_in_portions(store, parts);
  return write_until_verified(store, std::move(parts));
}

WriteFailures write_removals(store::QuadStore& store, const state::Entries& entries) {
  std::vector<Outstanding> parts(entries.size());
  // All additions are written first, so a quad that a later entry adds again must not be removed.
  rdf::QuadSet added_later;
  const auto comes_back = [&](const rdf::Quad& quad) { return added_later.contains(quad); };
  for (size_t index = entries.size(); index-- > 0;) {
    const rdf::Change& change = entries[index].plan.change;
    Outstanding& part =
        parts[index] = {index, {.remove = change.remove, .remove_last = change.remove_last}};
    std::erase_if(part.change.remove, comes_back);
    std::erase_if(part.change.remove_last, comes_back);
    added_later.insert(change.add.begin(), change.add.end());
  }
  return write_until_verified(store, std::move(parts));
}

void withdraw(store::QuadStore& store, state::Entries entries) {
  std::erase_if(entries, [](const state::Entry& entry) { return entry.plan.change.empty(); });
  const auto keep_present = [&](std::span<state::Entry> some) {
    rdf::Quads all;
    for (const state::Entry& entry : some) append_all(all, entry.plan.change.remove);
    const rdf::QuadSet present = store.present(all);
    for (state::Entry& entry : some) {
      std::erase_if(entry.plan.change.remove,
                    [&](const rdf::Quad& quad) { return !present.contains(quad); });
    }
  };
  isolating_refusals(std::span(entries), keep_present, [](const state::Entry&, const char*) {});
  write_removals(store, entries);
}

}  // namespace reconciler::service
