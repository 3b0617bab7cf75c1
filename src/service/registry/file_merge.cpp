#include "reconciler/service/registry/file_merge.hpp"

#include "reconciler/base/parallel.hpp"
#include "reconciler/merge/worklist.hpp"
#include "reconciler/service/registry/task.hpp"

namespace reconciler::service {
namespace {

constexpr size_t kBatchSize = 256;

/// What a task comes to, for as long as nothing changes about the resources that it rests on.
struct Forecast {
  std::optional<state::Entry> entry;
  rdf::Terms rests_on;
};

Forecast forecast(const merge::Snapshot& snapshot, const Task& task) {
  Forecast result{plan_task(snapshot, task), task.group.members};
  for (const rdf::Term& member : task.group.members) {
    for (rdf::Term& node : snapshot.nodes_of(member)) result.rests_on.push_back(std::move(node));
  }
  return result;
}

/// Plans each task as if it were the first, on all cores.
std::vector<Forecast> forecast_all(store::MemoryStore& store, const merge::Profile& profile,
                                   std::span<const Task> tasks) {
  // Few enough for a snapshot to stay in the processor's cache.
  constexpr size_t kTasksPerSnapshot = 16;
  std::vector<Forecast> forecasts(tasks.size());
  parallel_for((tasks.size() + kTasksPerSnapshot - 1) / kTasksPerSnapshot, [&](size_t part) {
    const size_t start = part * kTasksPerSnapshot;
    const size_t end = std::min(start + kTasksPerSnapshot, tasks.size());
    merge::Snapshot snapshot(profile);
    read_for(tasks.subspan(start, end - start), store, snapshot);
    for (size_t index = start; index < end; ++index) {
      forecasts[index] = forecast(snapshot, tasks[index]);
    }
  });
  return forecasts;
}

void note_resources(const rdf::Change& change, rdf::TermSet& resources) {
  for (const rdf::Quads* quads : {&change.add, &change.remove, &change.remove_last}) {
    for (const rdf::Quad& quad : *quads) resources.insert({quad.subject, quad.object});
  }
}

/// Merges the groups with the outcome of taking them one by one: a group is planned again if an
/// earlier one has changed what its forecast rests on.
void merge_in_order(store::MemoryStore& store, const merge::Profile& profile,
                    std::span<const Task> tasks,
                    const std::function<void(const Task&, std::optional<state::Entry>)>& visit) {
  std::vector<Forecast> forecasts = forecast_all(store, profile, tasks);
  rdf::TermSet changed;
  const auto has_changed = [&](const rdf::Term& resource) { return changed.contains(resource); };
  for (size_t index = 0; index < tasks.size(); ++index) {
    Forecast outcome = std::move(forecasts[index]);
    if (std::any_of(outcome.rests_on.begin(), outcome.rests_on.end(), has_changed)) {
      outcome = std::move(forecast_all(store, profile, {&tasks[index], 1}).front());
    }
    if (outcome.entry) {
      outcome.entry->profile = profile.name;
      store.apply(outcome.entry->plan.change);
      note_resources(outcome.entry->plan.change, changed);
    }
    visit(tasks[index], std::move(outcome.entry));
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
  const auto note = [&](const Task& task, std::optional<state::Entry> entry) {
    held.erase(task.group.key);
    if (!entry) return;
    if (entry->status == state::Status::Held) {
      held[task.group.key] = std::move(*entry);
      return;
    }
    worklist.merged(entry->plan.key, entry->plan.members, entry->plan.master());
    visit(*entry);
  };
  for (size_t done = 0; !(groups = worklist.next(kBatchSize)).empty(); progress(done, total)) {
    done = std::min(done + groups.size(), total);
    merge_in_order(store, profile, tasks_for(std::move(groups), {}), note);
  }
  for (const auto& [key, entry] : held) visit(entry);
}

void merge_named_in_memory(store::MemoryStore& store, const NamedTasks& named,
                           const std::function<void(const state::Entry&)>& visit) {
  for (std::span<const Task> rest = named.tasks; !rest.empty();) {
    const auto batch = rest.first(std::min(rest.size(), kBatchSize));
    rest = rest.subspan(batch.size());
    merge_in_order(store, *named.profile, batch,
                   [&](const Task&, std::optional<state::Entry> entry) {
                     if (entry) visit(*entry);
                   });
  }
}

}  // namespace reconciler::service
