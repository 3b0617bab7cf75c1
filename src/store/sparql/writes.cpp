#include "reads.hpp"
#include "reconciler/base/error.hpp"
#include "updates.hpp"

namespace reconciler::store {
namespace {

constexpr size_t kFewestQuadsToShare = 400;

/// The size of request that gives each connection an equal share of so many quads.
size_t share_of(size_t quads, size_t connections) {
  constexpr size_t kLargestShare = kMostQuadsPerRequest - 500;  // A run may go a little over.
  const size_t per_round = kLargestShare * connections;
  const size_t requests = (quads / per_round + 1) * connections;
  return std::max(quads / requests + 1, kFewestQuadsToShare);
}

/// With `most_quads` 0, each operation is a request.
void send_all(SparqlClient& client, const Operations& operations,
              size_t most_quads = kMostQuadsPerRequest) {
  const std::vector<std::string> requests =
      pack(operations, std::min(most_quads, client.most_quads_per_request.load()));
  client.in_parallel(requests.size(), [&](size_t index) { client.update(requests[index]); });
}

/// In Virtuoso, insertions that run together wait for each other or deadlock, after which it sleeps
/// for up to a second.
void send_in_turn(SparqlClient& client, const Operations& operations) {
  for (const std::string& request : pack(operations, client.most_quads_per_request))
    client.update(request);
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
  send_in_turn(client, copies);
  const rdf::QuadSet after = read_alike(client, targets);

  rdf::Quads missing;
  rdf::QuadSet their_slots;
  for (const rdf::Quad& target : targets) {
    if (after.contains(target)) continue;
    missing.push_back(target);
    their_slots.insert({target.subject, target.predicate, {}, target.graph});
  }
  const rdf::QuadSet wanted(targets.begin(), targets.end());
  rdf::Quads rounded;
  for (const rdf::Quad& quad : after) {
    if (rdf::is_fragile(quad.object) && !before.contains(quad) && !wanted.contains(quad) &&
        their_slots.contains({quad.subject, quad.predicate, {}, quad.graph})) {
      rounded.push_back(quad);
    }
  }
  send_all(client, delete_data(rounded, client.most_quads_per_request), /*most_quads=*/0);
  send_in_turn(client, insert_data(missing, client.most_quads_per_request));
}

/// Deletes inside the store, and by their text those that a proxy then left.
void delete_fragile(SparqlClient& client, rdf::Quads quads) {
  Operations removals;
  for (const rdf::Quad& quad : quads) removals.push_back(delete_inside(quad));
  send_all(client, removals);
  const rdf::QuadSet left = read_alike(client, quads);
  std::erase_if(quads, [&](const rdf::Quad& quad) { return !left.contains(quad); });
  send_all(client, delete_data(quads, client.most_quads_per_request), /*most_quads=*/0);
}

void add_quads(SparqlClient& client, const rdf::Change& change) {
  rdf::QuadSet moved;
  for (const rdf::Move& move : change.moves) moved.insert(move.to);
  rdf::Quads spelt = change.add;
  std::erase_if(spelt, [&](const rdf::Quad& quad) { return moved.contains(quad); });
  send_in_turn(client, insert_data(spelt, client.most_quads_per_request));
  copy_fragile(client, change.moves);
}

/// Deletes the quads that cannot share a request, and returns the operations for the others.
Operations delete_apart(SparqlClient& client, rdf::Quads quads, size_t most_quads,
                        bool one_graph_per_request) {
  const auto fragile = std::stable_partition(quads.begin(), quads.end(), [](const rdf::Quad& quad) {
    return !rdf::is_fragile(quad.object);
  });
  delete_fragile(client, {fragile, quads.end()});
  quads.erase(fragile, quads.end());

  Operations shared;
  Operations alone;
  for (Operation& operation :
       delete_data(quads, std::min(most_quads, client.most_quads_per_request.load()),
                   one_graph_per_request ? Dates::ByGraph : Dates::Together)) {
    (one_graph_per_request && operation.for_one_graph ? alone : shared)
        .push_back(std::move(operation));
  }
  send_all(client, alone, /*most_quads=*/0);
  return shared;
}

void remove_quads(SparqlClient& client, const rdf::Change& change, bool one_graph_per_request) {
  const size_t share = share_of(change.remove.size(), client.connections());
  Operations operations = delete_apart(client, change.remove, share, one_graph_per_request);
  // All that makes a loser findable goes in one request, so that a crash leaves none half findable.
  const std::vector<rdf::Quads> runs = cut_between_resources(
      change.remove_last, share_of(change.remove_last.size(), client.connections()));
  if (runs.size() > 1 || change.remove.size() >= kFewestQuadsToShare)
    send_all(client, std::exchange(operations, {}), share);
  std::vector<std::vector<std::string>> requests;
  for (const rdf::Quads& run : runs) {
    for (Operation& last : delete_apart(client, run, kMostQuadsPerRequest, one_graph_per_request))
      operations.push_back(std::move(last));
    requests.push_back(pack(std::exchange(operations, {}), client.most_quads_per_request));
  }
  client.in_parallel(requests.size(), [&](size_t run) {
    for (const std::string& request : requests[run]) client.update(request);
  });
}

}  // namespace

void SparqlStore::apply(const rdf::Change& change) {
  const size_t limit = client_->most_quads_per_request;
  try {
    add_quads(*client_, change);
    remove_quads(*client_, change, one_graph_per_request_);
  } catch (const Error&) {
    if (client_->most_quads_per_request == limit) throw;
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
