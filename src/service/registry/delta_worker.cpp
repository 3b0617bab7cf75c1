#include "reconciler/service/registry/delta_worker.hpp"

#include <spdlog/spdlog.h>

#include "group_finder.hpp"
#include "isolate.hpp"
#include "job_batches.hpp"
#include "late_links.hpp"
#include "reconciler/merge/worklist.hpp"
#include "reconciler/service/registry/history.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::service {
namespace {

using namespace std::chrono_literals;

constexpr int64_t kItemsPerRound = 5000;
constexpr auto kLull = 15ms;
constexpr auto kLongestGathering = 150ms;
constexpr auto kIdlePause = 1000ms;
constexpr auto kFirstOutagePause = 250ms;
constexpr auto kLongestOutagePause = 8000ms;
constexpr state::Time kExpiryInterval = 3600 * state::kSecond;

/// Queue items, and the groups that they lead to.
class Round {
 public:
  Round(Registry& registry, GroupFinder& finder, std::vector<state::QueueItem>& items)
      : registry_(registry), finder_(finder) {
    isolating_refusals(
        std::span(items), [&](std::span<state::QueueItem> some) { find_groups(some); },
        [](state::QueueItem& item, const char* message) { item.error = message; });
  }

  std::vector<merge::Group> take_groups() { return std::move(groups_); }

  void fail(const std::string& key, const std::string& message) {
    for (auto [item, end] = items_by_key_.equal_range(key); item != end; ++item) {
      item->second->key = key;
      item->second->error = message;
    }
  }

 private:
  void find_groups(std::span<state::QueueItem> items) {
    const merge::Profile& profile = finder_.profile;
    rdf::TermMap<state::QueueItem*> by_resource;
    rdf::Terms resources;
    for (state::QueueItem& item : items) {
      by_resource[item.resource] = &item;
      resources.push_back(item.resource);
    }
    std::vector<std::string> texts;
    for (auto& [text, resource] : registry_.store.keys_of(profile, resources)) {
      const auto key = profile.scheme->key_of(text);
      const auto item = by_resource.find(resource);
      if (key && item != by_resource.end()) items_by_key_.emplace(*key, item->second);
      registry_.key_leads.note(profile, text);
      texts.push_back(std::move(text));
    }
    for (merge::Group& group : finder_.groups_of(std::move(texts)))
      groups_.push_back(std::move(group));
  }

  Registry& registry_;
  GroupFinder& finder_;
  std::multimap<std::string, state::QueueItem*> items_by_key_;
  std::vector<merge::Group> groups_;
};

}  // namespace

DeltaWorker::DeltaWorker(Registry& registry)
    : registry_(registry), intake_(registry.state), thread_([this] { serve(); }) {}

void DeltaWorker::require_room(int64_t resources) {
  const int64_t waiting = intake_.waiting();
  const int64_t limit = registry_.options.queue_limit;
  const bool is_large = resources > state::kLargestEverydayDelta;
  if (is_large && resources > limit / 2) {
    throw Error(Fault::TooLarge, "A delta may name at most {} resources; start a sweep instead",
                std::max(limit / 2, state::kLargestEverydayDelta));
  }
  if (is_large ? waiting + resources > limit / 2 : waiting >= limit) {
    throw Error(Fault::Unavailable, "The queue is full: {} resources are waiting", waiting);
  }
}

void DeltaWorker::enqueue(const rdf::Terms& resources) {
  intake_.add(resources);
  wake();
}

DeltaWorker::Backlog DeltaWorker::backlog(int64_t after, int64_t limit) {
  state::Queue& queue = registry_.state.queue;
  return {queue.count_waiting(), queue.count_set_aside(), queue.set_aside(after, limit)};
}

int64_t DeltaWorker::retry_set_aside() {
  const int64_t count = registry_.state.queue.retry_all();
  intake_.recount();
  wake();
  return count;
}

void DeltaWorker::wake() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(woken_, true)) changed_.notify_all();
}

void DeltaWorker::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

bool DeltaWorker::await_waking(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, time, [&] { return stopping_ || woken_; });
  return std::exchange(woken_, false);
}

bool DeltaWorker::pause(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  return !changed_.wait_for(lock, time, [&] { return stopping_; });
}

void DeltaWorker::gather() {
  // However few its items, a round costs several commits, during which no delta can be queued.
  for (auto waited = 0ms; waited < kLongestGathering; waited += kLull) {
    if (intake_.waiting() >= kItemsPerRound || !pause(kLull) || !await_waking(0ms)) return;
  }
}

void DeltaWorker::serve() {
  state::Queue& queue = registry_.state.queue;
  state::Time next_expiry = 0;
  std::vector<GroupFinder> finders;
  for (const merge::Profile& profile : registry_.options.profiles)
    finders.emplace_back(registry_, profile);
  Pace pace;
  for (auto outage_pause = kFirstOutagePause; pause(0ms);) {
    try {
      intake_.recount();
      registry_.merger.recover(Merger::Turn(registry_.merger));
      if (state::now() >= next_expiry) {
        next_expiry = state::now() + kExpiryInterval;  // First, so a failure holds up no delta.
        expire_history(registry_);
      }
      if (auto items = queue.due(kItemsPerRound); !items.empty()) {
        work_off(std::move(items), finders, pace);
        intake_.recount();
        if (await_waking(0ms)) gather();
      } else if (await_waking(kIdlePause)) {
        gather();
      }
      outage_pause = kFirstOutagePause;
    } catch (const std::exception& failure) {
      spdlog::warn("Queued work waits {} ms: {}", outage_pause.count(), safe_message(failure));
      pause(outage_pause);
      outage_pause = std::min(outage_pause * 2, kLongestOutagePause);
    }
  }
}

void DeltaWorker::work_off(std::vector<state::QueueItem> items, std::vector<GroupFinder>& finders,
                           Pace& pace) {
  const telemetry::CallScope call(items.front().call);
  for (state::QueueItem& item : items) item.error = item.key = "";
  for (GroupFinder& finder : finders) {
    if (!merge_groups(items, finder, pace)) return;  // The items stay queued.
  }
  settle(items);
}

bool DeltaWorker::merge_groups(std::vector<state::QueueItem>& items, GroupFinder& finder,
                               Pace& pace) {
  Round round(registry_, finder, items);
  if (!move_late_links(items, finder.profile, pace)) return false;
  merge::Worklist worklist(round.take_groups());
  std::map<std::string, int> counts;
  for (std::vector<merge::Group> groups; !(groups = worklist.next(pace.batch_size())).empty();) {
    if (!pause(0ms)) return false;
    const size_t size = groups.size();
    const auto start = std::chrono::steady_clock::now();
    const state::Entries entries = registry_.reconcile(
        finder.profile, tasks_for(std::move(groups), {.trigger = "delta"}), /*dry_run=*/false);
    for (const state::Entry& entry : entries) {
      const std::string name = count_name(entry);
      ++counts[name];
      if (name == "merged")
        worklist.merged(entry.plan.key, entry.plan.members, entry.plan.master());
      if (name == "failed") round.fail(entry.plan.key, entry.note.message);
    }
    pace.note(size, std::chrono::steady_clock::now() - start, entries);
  }
  if (counts.empty()) return true;
  spdlog::info("Deltas: {} merged, {} held, {} failed", counts["merged"], counts["held"],
               counts["failed"]);
  return true;
}

bool DeltaWorker::move_late_links(std::vector<state::QueueItem>& items,
                                  const merge::Profile& profile, const Pace& pace) {
  rdf::TermMap<state::QueueItem*> by_resource;
  rdf::Terms iris;
  for (state::QueueItem& item : items) {
    by_resource[item.resource] = &item;
    iris.push_back(item.resource);
  }
  state::Journal& journal = registry_.state.journal;
  iris = journal.perhaps_retired(std::move(iris));
  for (auto next = iris.begin(); next != iris.end();) {
    if (!pause(0ms)) return false;
    const auto end = next + std::min<size_t>(pace.batch_size(), iris.end() - next);
    // Within the turn, so that no successor is retired in its turn meanwhile.
    const Merger::Turn turn(registry_.merger);
    registry_.merger.recover(turn);
    Tasks tasks =
        late_link_tasks(journal, profile, {std::exchange(next, end), end}, {.trigger = "delta"});
    for (const state::Entry& entry : registry_.merger.run(turn, profile, std::move(tasks))) {
      if (count_name(entry) != "failed") continue;
      for (const rdf::Term& member : entry.plan.members) {
        if (by_resource.contains(member)) by_resource[member]->error = entry.note.message;
      }
    }
  }
  return true;
}

void DeltaWorker::settle(const std::vector<state::QueueItem>& items) {
  state::Queue& queue = registry_.state.queue;
  registry_.state.database.transaction([&] {
    for (const state::QueueItem& item : items) {
      if (item.error.empty()) {
        queue.finish(item);
      } else if (item.attempts + 1 < registry_.options.queue_attempts) {
        queue.postpone(item, state::now() + (state::kSecond << item.attempts));
      } else {
        queue.postpone(item, std::nullopt);
        spdlog::error("Queue item {} keeps failing and is set aside; see GET /queue", item.id);
      }
    }
  });
}

}  // namespace reconciler::service
