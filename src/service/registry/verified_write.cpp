#include "verified_write.hpp"

#include <future>

#include "isolate.hpp"
#include "late_updates.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::service {
namespace {

constexpr int kWriteAttempts = 4;
constexpr size_t kAdditionsPerPortion = 3000;
constexpr size_t kFewestQuadsForOwnQuery = 50;

template <class Items>
void append_all(Items& to, const Items& from) {
  to.insert(to.end(), from.begin(), from.end());
}

void join(Write& all, const Write& part) {
  append_all(all.change.add, part.change.add);
  append_all(all.change.moves, part.change.moves);
  append_all(all.change.remove, part.change.remove);
  append_all(all.change.remove_last, part.change.remove_last);
  append_all(all.needed, part.needed);
  append_all(all.retired, part.retired);
}

/// Leaves what is still to be written, and what is needed and missing.
void narrow(Write& write, const rdf::QuadSet& present) {
  const auto is_present = [&](const rdf::Quad& quad) { return present.contains(quad); };
  std::erase_if(write.change.add, is_present);
  std::erase_if(write.change.moves, [&](const rdf::Move& move) { return is_present(move.to); });
  std::erase_if(write.change.remove, std::not_fn(is_present));
  std::erase_if(write.change.remove_last, std::not_fn(is_present));
  std::erase_if(write.needed, is_present);
}

/// Those of the write's quads that the store has. Asking about the retired resources finds most
/// removals, and also what others have written about them since, which goes to `mentioning`.
rdf::QuadSet read_back(store::QuadStore& store, const Write& write, rdf::Quads& mentioning) {
  if (!write.change.add.empty()) return store.present_after_adding(write.change.add, write.needed);
  const rdf::TermSet retired(write.retired.begin(), write.retired.end());
  rdf::Quads others = write.change.removals();
  std::erase_if(others, [&](const rdf::Quad& quad) {
    return retired.contains(quad.subject) || retired.contains(quad.object);
  });
  append_all(others, write.needed);
  if (retired.empty()) return store.present(others);
  rdf::Terms asked = write.retired;
  if (others.size() < kFewestQuadsForOwnQuery) {
    for (const rdf::Quad& quad : std::exchange(others, {})) asked.push_back(quad.subject);
    merge::sort_unique(asked);
  }
  auto reading = std::async(others.empty() ? std::launch::deferred : std::launch::async,
                            telemetry::for_this_call([&] { return store.present(others); }));
  const rdf::Quads left = store.mentioning(asked);
  rdf::QuadSet present = reading.get();
  present.insert(left.begin(), left.end());
  const rdf::Quads removals = write.change.removals();
  const rdf::QuadSet ours(removals.begin(), removals.end());
  std::copy_if(left.begin(), left.end(), std::back_inserter(mentioning),
               [&](const rdf::Quad& quad) { return !ours.contains(quad); });
  return present;
}

/// A store inserts graph by graph, so each graph stays together. The largest go first, since they
/// have something on most subjects.
std::vector<rdf::Quads> portions_by_graph(rdf::Quads quads) {
  const size_t total = quads.size();
  rdf::TermMap<rdf::Quads> by_graph;
  for (rdf::Quad& quad : quads) by_graph[quad.graph].push_back(std::move(quad));
  std::vector<rdf::Quads> graphs;
  graphs.reserve(by_graph.size());
  for (auto& [graph, own] : by_graph) graphs.push_back(std::move(own));
  std::ranges::stable_sort(graphs, std::greater(), &rdf::Quads::size);
  std::vector<rdf::Quads> portions(total / kAdditionsPerPortion + 1);
  size_t index = 0;
  for (rdf::Quads& own : graphs) {
    for (rdf::Quad& quad : own)
      portions[index++ * portions.size() / total].push_back(std::move(quad));
  }
  return portions;
}

/// The same quads and the `needed` ones, each with the last portion that has its subject.
std::vector<Write> by_last_of_subject(const std::vector<rdf::Quads>& portions,
                                      const rdf::Quads& needed) {
  std::vector<Write> regrouped(portions.size());
  rdf::TermMap<size_t> last;
  const auto place_of = [&](const rdf::Quad& quad, size_t index) -> Write& {
    return regrouped[last.try_emplace(quad.subject, index).first->second];
  };
  for (size_t index = portions.size(); index-- > 0;) {
    for (const rdf::Quad& quad : portions[index]) place_of(quad, index).change.add.push_back(quad);
  }
  for (const rdf::Quad& quad : needed) place_of(quad, portions.size() - 1).needed.push_back(quad);
  return regrouped;
}

}  // namespace

struct VerifiedWriter::Part {
  size_t index;
  Write write;
};

ReadBack VerifiedWriter::add(std::vector<Write> writes) {
  add_in_portions(writes);
  return write_until_verified(std::move(writes));
}

ReadBack VerifiedWriter::remove(std::vector<Write> writes) {
  return write_until_verified(std::move(writes));
}

void VerifiedWriter::withdraw(std::vector<rdf::Quads> quads) {
  const auto keep_present = [&](std::span<rdf::Quads> some) {
    rdf::Quads all;
    for (const rdf::Quads& own : some) append_all(all, own);
    const rdf::QuadSet present = store_.present(all);
    for (rdf::Quads& own : some)
      std::erase_if(own, [&](const rdf::Quad& quad) { return !present.contains(quad); });
  };
  isolating_refusals(std::span(quads), keep_present, [](const rdf::Quads&, const char*) {});
  std::vector<Write> writes;
  writes.reserve(quads.size());
  for (rdf::Quads& own : quads) writes.push_back({{.remove = std::move(own)}});
  remove(std::move(writes));
}

void VerifiedWriter::send(const rdf::Change& change, bool is_repeat) {
  const auto note_doubts = [&, unanswered = store_.unanswered_updates()] {
    if (store_.unanswered_updates() != unanswered)
      doubts_.add(change, state::now() + kLatestLanding);
  };
  try {
    is_repeat ? store_.repeat(change) : store_.apply(change);
  } catch (const Error&) {
    note_doubts();
    throw;
  }
  note_doubts();
}

/// The quick way for a large batch: each subject is read back once it is complete, while the next
/// portions are written. Moves are left outstanding, and so is everything after a refusal.
void VerifiedWriter::add_in_portions(std::span<Write> writes) {
  Write all;
  for (const Write& write : writes) join(all, write);
  if (all.change.add.size() <= kAdditionsPerPortion) return;
  std::erase_if(all.change.add, [](const rdf::Quad& quad) { return rdf::is_fragile(quad.object); });
  const std::vector<rdf::Quads> portions = portions_by_graph(std::move(all.change.add));
  const std::vector<Write> complete = by_last_of_subject(portions, all.needed);
  try {
    std::vector<std::future<rdf::QuadSet>> readings;
    for (size_t index = 0; index < portions.size(); ++index) {
      send({portions[index]}, /*is_repeat=*/false);
      const auto read = [&, index] {
        return store_.present_after_adding(complete[index].change.add, complete[index].needed);
      };
      readings.push_back(std::async(std::launch::async, telemetry::for_this_call(read)));
    }
    rdf::QuadSet arrived;
    for (auto& reading : readings) arrived.merge(reading.get());
    for (Write& write : writes) narrow(write, arrived);
  } catch (const Error& error) {
    if (error.fault() != Fault::Store) throw;
  }
}

ReadBack VerifiedWriter::write_until_verified(std::vector<Write> writes) {
  std::vector<Part> parts;
  parts.reserve(writes.size());
  for (Write& write : writes) parts.push_back({parts.size(), std::move(write)});
  ReadBack read;
  for (int attempt = 0;; ++attempt) {
    std::erase_if(parts, [](const Part& part) {
      return part.write.change.empty() && part.write.needed.empty();
    });
    if (parts.empty() || attempt == kWriteAttempts) break;
    const auto write = [&](std::span<Part> some) {
      Write all;
      for (const Part& part : some) join(all, part.write);
      send(all.change, /*is_repeat=*/attempt > 0);
      const rdf::QuadSet present = read_back(store_, all, read.mentioning_retired);
      for (Part& part : some) {
        narrow(part.write, present);
        if (part.write.needed.empty()) continue;
        read.missing[part.index] = std::exchange(part.write, {}).needed;
      }
    };
    isolating_refusals(std::span(parts), write, [&](Part& part, const char* message) {
      read.failures[part.index] = message;
      part.write = {};
    });
  }
  for (const auto& [index, write] : parts) {
    const rdf::Change& change = write.change;
    read.failures[index] =
        change.add.empty()
            ? fmt::format("The store keeps {} quads that it was told to delete",
                          change.removals().size())
            : fmt::format("The store lacks {} quads that it was told to insert", change.add.size());
  }
  return read;
}

}  // namespace reconciler::service
