#include "reconciler/service/registry/named_merge.hpp"

#include <nlohmann/json.hpp>

#include "job_batches.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/work/describe.hpp"
#include "recovery.hpp"

namespace reconciler::service {
namespace {

NamedMerges stored_list(Registry& registry, int64_t list) {
  const auto text = registry.state.lists.find(list);
  if (!text) throw Error(Fault::Conflict, "The job's list is no longer kept; send it again");
  NamedMerges merges;
  for (const auto& row : nlohmann::json::parse(*text)) merges.push_back(read_named_merge(row));
  return merges;
}

void run_in_batches(JobBatches& batches, JobRun& run, const Tasks& tasks) {
  auto next = tasks.begin();
  const auto take = [&] {
    const auto end = next + std::min<size_t>(batches.batch_size(), tasks.end() - next);
    return Tasks(std::exchange(next, end), end);
  };
  for (Tasks batch = take(); !batch.empty(); run.checkpoint()) {
    Tasks upcoming = take();
    batches.run(batch, upcoming);
    run.job.done += std::ssize(std::exchange(batch, std::move(upcoming)));
  }
}

}  // namespace

std::optional<state::Entry> merge_named(Registry& registry, const NamedMerge& named,
                                        const NamedOptions& options) {
  auto [profile, tasks] =
      named_tasks({named}, {.trigger = std::string(kNamed), .is_confirmed = options.confirm},
                  registry.options.profiles, options.profile, registry.store)
          .front();
  state::Entries entries = registry.reconcile(*profile, std::move(tasks), options.dry_run);
  return entries.empty() ? std::nullopt : std::optional(std::move(entries.front()));
}

int64_t submit_named(Registry& registry, const NamedMerges& merges, const NamedOptions& options) {
  registry.options.profiles.named(options.profile);
  nlohmann::json rows;
  for (const NamedMerge& named : merges) rows.push_back(as_json(named));
  // Anyone may see a job's options, so the IRIs are kept apart.
  const int64_t list = registry.state.lists.add(json_line(rows));
  return registry.jobs.submit(std::string(kNamed),
                              {{"list", list},
                               {"dry_run", options.dry_run},
                               {"confirm", options.confirm},
                               {"profile", options.profile},
                               {"strategy", options.strategy}},
                              "request");
}

void run_named(Registry& registry, JobRun& run) {
  const nlohmann::json options = run.options();
  const bool dry_run = options.at("dry_run");
  const NamedMerges merges = stored_list(registry, options.at("list"));
  state::Job& job = run.job;
  if (job.total == 0) registry.store.ping();
  job.done = 0;
  job.total = std::ssize(merges);
  job.counts = {{"groups", job.total}, {"merged", 0}, {"held", 0}, {"failed", 0}};
  JobBatches batches(registry, run, registry.options.profiles.standard(),
                     dry_run ? JobBatches::Mode::DryRun : JobBatches::Mode::Write);
  const Task pattern{
      .trigger = std::string(kNamed), .job = job.id, .is_confirmed = options.at("confirm")};
  std::vector<NamedTasks> by_profile;
  run.patiently([&] {
    by_profile = named_tasks(merges, pattern, registry.options.profiles,
                             options.at("profile").get<std::string>(), registry.store);
  });
  for (const auto& [profile, tasks] : by_profile) {
    batches.use(with_strategy_of(job, *profile));
    run_in_batches(batches, run, tasks);
  }
  registry.state.lists.remove(options.at("list"));
}

}  // namespace reconciler::service
