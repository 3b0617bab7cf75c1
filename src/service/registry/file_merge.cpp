#include "reconciler/service/registry/file_merge.hpp"

#include "reconciler/base/parallel.hpp"
#include "reconciler/merge/worklist.hpp"
#include "reconciler/service/registry/task.hpp"

namespace reconciler::service {
namespace {

constexpr size_t kBatchSize = 512;

/// Of resources. A false hit only costs a second plan.
using Hashes = std::vector<uint32_t>;

/// What a task comes to, for as long as nothing changes about the resources that it rests on. It
/// has all that the one thread that applies it would otherwise look up.
struct Forecast {
  std::optional<state::Entry> entry;
  Hashes rests_on;
  Hashes changes;
  store::MemoryStore::Located located;
};

Forecast forecast(const merge::Snapshot& snapshot, const Task& task) {
  Forecast result{plan_task(snapshot, task)};
  for (const rdf::Term& member : task.group.members) {
    result.rests_on.push_back(member.hash());
    for (const rdf::Term& node : snapshot.nodes_of(member)) result.rests_on.push_back(node.hash());
  }
  return result;
}

Hashes resources_in(const rdf::Change& change) {
  Hashes hashes;
  hashes.reserve(2 * (change.add.size() + change.remove.size() + change.remove_last.size()));
  for (const rdf::Quads* quads : {&change.add, &change.remove, &change.remove_last}) {
    for (const rdf::Quad& quad : *quads) {
      hashes.push_back(quad.subject.hash());
      if (!quad.object.is_literal()) hashes.push_back(quad.object.hash());
    }
  }
  return hashes;
}

/// Reads the nodes of members that a snapshot knows already. Of a node that many share, a plan
/// only has to see that somebody else links to it, for then it is left alone.
class NodeSource : public store::QuadSource {
 public:
  NodeSource(store::MemoryStore& store, const merge::Snapshot& snapshot)
      : store_(store), snapshot_(snapshot) {}

  rdf::Quads mentioning(const rdf::Terms& nodes) override {
    return store_.mentioning(nodes, [&](const rdf::Quad& link) {
      const bool is_bystanders = snapshot_.profile().links_node(link.predicate) &&
                                 !snapshot_.knows(link.subject) &&
                                 !merge::contains(nodes, link.subject);
      has_left_out_ |= is_bystanders;
      return is_bystanders;
    });
  }
  store::TypedResources typed_among(const rdf::Terms& resources, const rdf::Terms& types) override {
    return store_.typed_among(resources, types);
  }

  /// A link that moves to such a node may be there already.
  void drop_needless(rdf::Quads& additions) const {
    if (has_left_out_)
      std::erase_if(additions, [&](const rdf::Quad& quad) { return store_.contains(quad); });
  }

 private:
  store::MemoryStore& store_;
  const merge::Snapshot& snapshot_;
  bool has_left_out_ = false;
};

/// Plans each task as if it were the first, on all cores, which also free the earlier forecasts.
void forecast_all(store::MemoryStore& store, const merge::Profile& profile,
                  std::span<const Task> tasks, std::span<Forecast> forecasts) {
  // Few enough for a snapshot to stay in the processor's cache.
  constexpr size_t kTasksPerSnapshot = 16;
  parallel_for((tasks.size() + kTasksPerSnapshot - 1) / kTasksPerSnapshot, [&](size_t part) {
    const size_t start = part * kTasksPerSnapshot;
    const size_t end = std::min(start + kTasksPerSnapshot, tasks.size());
    merge::Snapshot snapshot(profile);
    const auto some = tasks.subspan(start, end - start);
    learn_new(persons_of(some), store, snapshot);
    NodeSource nodes(store, snapshot);
    read_nodes_for(some, nodes, snapshot);
    for (size_t index = start; index < end; ++index) {
      Forecast& result = forecasts[index] = forecast(snapshot, tasks[index]);
      if (!result.entry) continue;
      nodes.drop_needless(result.entry->plan.change.add);
      result.changes = resources_in(result.entry->plan.change);
      result.located = store.locate(result.entry->plan.change);
    }
  });
}

/// Merges the groups with the outcome of taking them one by one: a group is planned again if an
/// earlier one has changed what its forecast rests on. `forecasts` is room for a batch.
void merge_in_order(store::MemoryStore& store, const merge::Profile& profile,
                    std::span<const Task> tasks, std::span<Forecast> forecasts,
                    const std::function<void(const Task&, std::optional<state::Entry>&)>& visit) {
  forecast_all(store, profile, tasks, forecasts);
  constexpr size_t kBits = kBatchSize << 13;
  std::vector<bool> changed(kBits);
  const auto has_changed = [&](uint32_t resource) -> bool { return changed[resource % kBits]; };
  for (size_t index = 0; index < tasks.size(); ++index) {
    Forecast& outcome = forecasts[index];
    if (std::any_of(outcome.rests_on.begin(), outcome.rests_on.end(), has_changed)) {
      forecast_all(store, profile, {&tasks[index], 1}, {&outcome, 1});
    }
    if (outcome.entry) {
      store.apply(outcome.entry->plan.change, outcome.located);
      for (const uint32_t resource : outcome.changes) changed[resource % kBits] = true;
    }
    visit(tasks[index], outcome.entry);
  }
}

}  // namespace

void sweep_in_memory(store::MemoryStore& store, const merge::Profile& profile, Findings& findings,
                     const std::function<void(const state::Entry&)>& visit,
                     const std::function<void(size_t, size_t)>& progress) {
  std::vector<merge::Group> groups = findings.groups_in(store.list_keys(profile));
  const size_t total = groups.size();
  merge::Worklist worklist(std::move(groups));
  std::map<std::string, state::Entry> held;  // A later round may yet merge them.
  const auto note = [&](const Task& task, std::optional<state::Entry>& entry) {
    held.erase(task.group.key);
    if (!entry) return;
    if (entry->status == state::Status::Held) {
      held[task.group.key] = std::move(*entry);
      return;
    }
    worklist.merged(entry->plan.key, entry->plan.members, entry->plan.master());
    visit(*entry);
  };
  std::vector<Forecast> forecasts(kBatchSize);
  for (size_t done = 0; !(groups = worklist.next(kBatchSize)).empty(); progress(done, total)) {
    done = std::min(done + groups.size(), total);
    merge_in_order(store, profile, tasks_for(std::move(groups), {}), forecasts, note);
  }
  for (const auto& [key, entry] : held) visit(entry);
}

void merge_named_in_memory(store::MemoryStore& store, const NamedTasks& named,
                           const std::function<void(const state::Entry&)>& visit) {
  std::vector<Forecast> forecasts(kBatchSize);
  for (std::span<const Task> rest = named.tasks; !rest.empty();) {
    const auto batch = rest.first(std::min(rest.size(), kBatchSize));
    rest = rest.subspan(batch.size());
    merge_in_order(store, *named.profile, batch, forecasts,
                   [&](const Task&, const std::optional<state::Entry>& entry) {
                     if (entry) visit(*entry);
                   });
  }
}

}  // namespace reconciler::service
