#include "portions.hpp"
#include "reads.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/merge/snapshot.hpp"
#include "updates.hpp"

namespace reconciler::store {
namespace {

constexpr size_t kFewestQuadsToShare = 400;
constexpr size_t kLargestLinkedSet = 70;

Sharing side_by_side(const SparqlClient& client) {
  return {client.options().connections, kFewestQuadsToShare};
}

/// In Virtuoso, insertions that run together wait for each other or deadlock, after which it sleeps
/// for up to a second. A proxy takes most of the time itself, and passes on little at once.
Sharing for_insertions(const SparqlClient& client) {
  return client.is_behind_proxy() ? side_by_side(client) : Sharing();
}

/// Calls `send` with one portion of the items after another.
template <class Item>
void write_in_portions(SparqlClient& client, const std::vector<Item>& items, Sharing sharing,
                       const auto& send) {
  std::vector<size_t> weights;
  weights.reserve(items.size());
  for (const Item& item : items) weights.push_back(weight_of(item));
  in_portions(client.pace(SparqlClient::Verb::Update), weights, sharing, [&](const Portion& some) {
    send(std::span(items).subspan(some.begin, some.end - some.begin));
  });
}

void send_together(SparqlClient& client, std::span<const Operation> operations) {
  for (const Operation& request : pack(operations)) client.update(request.text, request.size);
}

void send_all(SparqlClient& client, const Operations& operations, Sharing sharing) {
  write_in_portions(client, operations, sharing, [&](auto some) { send_together(client, some); });
}

/// A graph is then named once, and Virtuoso writes graph by graph.
rdf::Quads by_graph(rdf::Quads quads) {
  std::stable_sort(quads.begin(), quads.end(),
                   [](const rdf::Quad& a, const rdf::Quad& b) { return a.graph < b.graph; });
  return quads;
}

void insert_spelt(SparqlClient& client, rdf::Quads quads) {
  write_in_portions(client, by_graph(std::move(quads)), for_insertions(client),
                    [&](auto some) { send_together(client, insert_data(some)); });
}

/// With `Dates::ByGraph`, the operations that must not be joined get a request each.
void delete_portion(SparqlClient& client, std::span<const rdf::Quad> quads, Dates dates) {
  Operations shared;
  for (Operation& operation : delete_data(quads, dates)) {
    if (dates == Dates::ByGraph && operation.for_one_graph) {
      client.update(operation.text, operation.size);
    } else {
      shared.push_back(std::move(operation));
    }
  }
  send_together(client, shared);
}

void delete_spelt(SparqlClient& client, rdf::Quads quads, Dates dates) {
  write_in_portions(client, by_graph(std::move(quads)), side_by_side(client),
                    [&](auto some) { delete_portion(client, some, dates); });
}

/// Copies fragile values inside the store. A proxy defeats that, since it runs the WHERE itself and
/// writes what it read; its rounded copies are then replaced by the most exact text that we have.
void copy_fragile(SparqlClient& client, const std::vector<rdf::Move>& moves) {
  Operations copies;
  rdf::Quads targets;
  for (const rdf::Move& move : moves) {
    copies.push_back(copy_inside(move));
    targets.push_back(move.to);
  }
  const rdf::QuadSet before = read_alike(client, targets);
  send_all(client, copies, for_insertions(client));
  const rdf::QuadSet after = read_alike(client, targets);

  rdf::Quads missing;
  rdf::QuadSet their_slots;
  for (const rdf::Quad& target : targets) {
    if (after.contains(target)) continue;
    missing.push_back(target);
    their_slots.insert(merge::slot_of(target));
  }
  const rdf::QuadSet wanted(targets.begin(), targets.end());
  rdf::Quads rounded;
  for (const rdf::Quad& quad : after) {
    if (rdf::is_fragile(quad.object) && !before.contains(quad) && !wanted.contains(quad) &&
        their_slots.contains(merge::slot_of(quad))) {
      rounded.push_back(quad);
    }
  }
  delete_spelt(client, std::move(rounded), Dates::ByGraph);
  insert_spelt(client, std::move(missing));
}

/// Deletes inside the store, and by their text those that a proxy then left.
void delete_fragile(SparqlClient& client, rdf::Quads quads) {
  Operations removals;
  for (const rdf::Quad& quad : quads) removals.push_back(delete_inside(quad));
  send_all(client, removals, side_by_side(client));
  const rdf::QuadSet left = read_alike(client, quads);
  std::erase_if(quads, [&](const rdf::Quad& quad) { return !left.contains(quad); });
  delete_spelt(client, std::move(quads), Dates::ByGraph);
}

void add_quads(SparqlClient& client, const rdf::Change& change) {
  rdf::QuadSet moved;
  for (const rdf::Move& move : change.moves) moved.insert(move.to);
  rdf::Quads spelt = change.add;
  std::erase_if(spelt, [&](const rdf::Quad& quad) { return moved.contains(quad); });
  insert_spelt(client, std::move(spelt));
  copy_fragile(client, change.moves);
}

/// Deletes the fragile ones, and returns the others.
rdf::Quads after_deleting_fragile(SparqlClient& client, rdf::Quads quads) {
  const auto fragile = std::stable_partition(quads.begin(), quads.end(), [](const rdf::Quad& quad) {
    return !rdf::is_fragile(quad.object);
  });
  delete_fragile(client, {fragile, quads.end()});
  quads.erase(fragile, quads.end());
  return quads;
}

void remove_quads(SparqlClient& client, const rdf::Change& change, Dates dates) {
  RequestPace& pace = client.pace(SparqlClient::Verb::Update);
  rdf::Quads first = after_deleting_fragile(client, change.remove);
  if (weight_of(change.remove) + weight_of(change.remove_last) <=
      std::min(kFewestQuadsToShare, pace.next_size())) {
    for (rdf::Quad& last : after_deleting_fragile(client, change.remove_last))
      first.push_back(std::move(last));
    return delete_portion(client, first, dates);
  }
  delete_spelt(client, std::move(first), dates);
  // All that makes a loser findable goes in one request, so that a crash leaves none half findable.
  const auto sets = linked_sets(after_deleting_fragile(client, change.remove_last),
                                std::min(kLargestLinkedSet, pace.limit()));
  write_in_portions(client, sets, side_by_side(client), [&](std::span<const rdf::Quads> some) {
    rdf::Quads quads;
    for (const rdf::Quads& set : some) quads.insert(quads.end(), set.begin(), set.end());
    delete_portion(client, quads, dates);
  });
}

}  // namespace

void SparqlStore::apply(const rdf::Change& change) {
  const RequestPace& pace = client_->pace(SparqlClient::Verb::Update);
  const size_t limit = pace.limit();
  try {
    add_quads(*client_, change);
    remove_quads(*client_, change, one_graph_per_request_ ? Dates::ByGraph : Dates::Together);
  } catch (const Error&) {
    if (pace.limit() == limit) throw;
    apply(change);
  }
}

void SparqlStore::repeat(const rdf::Change& change) {
  const rdf::Quads left = change.removals();
  const auto is_annotated = [](const rdf::Quad& quad) { return !quad.object.annotation().empty(); };
  if (!left.empty() && std::all_of(left.begin(), left.end(), is_annotated))
    one_graph_per_request_ = true;
  apply(change);
}

}  // namespace reconciler::store
