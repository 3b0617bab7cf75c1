#include "reconciler/service/registry/file_merge.hpp"

#include "reconciler/merge/worklist.hpp"
#include "reconciler/service/registry/task.hpp"

namespace reconciler::service {

void sweep_in_memory(store::MemoryStore& store, const merge::Profile& profile,
                     const std::function<void(const state::Entry&)>& visit,
                     const std::function<void(size_t, size_t)>& progress) {
  // Small enough for a snapshot to stay in the processor's cache.
  constexpr size_t kBatchSize = 64;
  std::vector<merge::Group> groups = merge::find_groups(store.list_keys(profile), profile.check);
  const size_t total = groups.size();
  merge::Worklist worklist(std::move(groups));
  std::map<std::string, state::Entry> held;  // A later round may yet merge them.
  for (size_t done = 0; !(groups = worklist.next(kBatchSize)).empty(); progress(done, total)) {
    done = std::min(done + groups.size(), total);
    const Tasks tasks = tasks_for(std::move(groups), {});
    merge::Snapshot snapshot(profile);
    read_for(tasks, store, snapshot);
    for (const Task& task : tasks) {
      held.erase(task.group.key);
      auto entry = plan_task(snapshot, task);
      if (!entry) continue;
      if (entry->status == state::Status::Held) {
        held[task.group.key] = std::move(*entry);
        continue;
      }
      snapshot.apply(entry->plan.change);
      store.apply(entry->plan.change);
      worklist.merged(entry->plan.key, entry->plan.members, entry->plan.master());
      visit(*entry);
    }
  }
  for (const auto& [key, entry] : held) visit(entry);
}

}  // namespace reconciler::service
