#include "reconciler/service/registry/sweep.hpp"

#include <nlohmann/json.hpp>

#include "job_batches.hpp"
#include "late_links.hpp"
#include "reconciler/merge/worklist.hpp"
#include "recovery.hpp"
#include "reverted.hpp"
#include "verdicts.hpp"

namespace reconciler::service {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SweepOptions, dry_run, strategy, retake, profile)

namespace {

using state::Kind;

class Sweep {
 public:
  Sweep(Registry& registry, JobRun& run)
      : registry_(registry),
        run_(run),
        options_(run.options()),
        profile_(registry.options.profiles.named(options_.profile)),
        pattern_{.trigger = run.job.trigger, .job = run.job.id, .retake = options_.retake},
        batches_(registry, run, with_strategy_of(run.job, profile_),
                 options_.dry_run ? JobBatches::Mode::DryRun : JobBatches::Mode::Write) {}

  void run() {
    const state::Time start = state::now();
    begin();
    state::Entries late = move_late_links();
    std::vector<merge::Group> groups;
    run_.patiently([&] { groups = find_groups(); });
    state::Job& job = run_.job;
    findings_.publish(job, /*with_graphs=*/false);
    job.total = groups.size();
    job.counts["groups"] = job.total + job.counts["merged"] + job.counts["failed"];
    merge::Worklist worklist(std::move(groups));
    // The listing of a dry run still shows the retired IRIs.
    for (const state::Entry& entry : late)
      worklist.merged("", entry.plan.members, entry.plan.master());

    for (run_.checkpoint(); !(groups = worklist.next(batch_size_)).empty(); run_.checkpoint()) {
      job.done = std::min<int64_t>(job.done + groups.size(), job.total);
      merge_batch(std::move(groups), worklist);
    }
    job.done = job.total;
    if (options_.dry_run) findings_.publish(job, /*with_graphs=*/true);
    // A group that failed was not weighed, so its review must not pass for outdated.
    if (options_.dry_run || job.counts["failed"] > 0) return;
    for (const Kind kind : {Kind::Merge, Kind::LateLinks}) {
      registry_.state.reviews.remove_unseen(state::kKinds(kind), start, state::kUndoneReason,
                                            profile_.name);
    }
  }

 private:
  void begin() {
    state::Job& job = run_.job;
    // A store that was never reached fails the job at once; one that went away is waited for.
    if (job.counts["groups"] == 0) registry_.store.ping();
    if (!options_.dry_run) batches_.run({});
    job.done = 0;
    for (const char* name : {"merged", "late_links", "failed", "held", "rejected"})
      job.counts[name] = 0;
    run_.checkpoint();
  }

  Tasks find_late_links() {
    state::Journal& journal = registry_.state.journal;
    rdf::Terms aliases;
    if (journal.has_merges())
      run_.patiently([&] { aliases = registry_.store.aliases_in_use(profile_); });
    return late_link_tasks(journal, profile_, std::move(aliases), pattern_);
  }

  std::vector<merge::Group> find_groups() {
    store::Listing listing = registry_.store.list_keys(profile_);
    if (!options_.dry_run && registry_.state.journal.has_merges()) {
      rdf::Terms living;
      for (const merge::KeyedPerson& keyed : listing.keys) living.push_back(keyed.person);
      notice_reverted_merges(registry_, Merger::Turn(registry_.merger), std::move(living));
    }
    return findings_.groups_in(std::move(listing));
  }

  /// Returns the entries that moved something.
  state::Entries move_late_links() {
    const Tasks tasks = find_late_links();
    state::Entries moved;
    for (auto next = tasks.begin(); next != tasks.end(); run_.checkpoint()) {
      const auto end = next + std::min<size_t>(batches_.batch_size(), tasks.end() - next);
      for (state::Entry& entry : batches_.run({std::exchange(next, end), end})) {
        if (options_.dry_run) findings_.note(entry);
        if (count_name(entry) == "late_links")
          moved.push_back({.plan = {.members = std::move(entry.plan.members)}});
      }
    }
    return moved;
  }

  void merge_batch(std::vector<merge::Group> groups, merge::Worklist& worklist) {
    batch_size_ = batches_.batch_size();
    const Tasks upcoming = tasks_for(worklist.upcoming(batch_size_), pattern_);
    for (const state::Entry& entry :
         batches_.run(tasks_for(std::move(groups), pattern_), upcoming)) {
      if (options_.dry_run) findings_.note(entry);
      if (count_name(entry) == "merged")
        worklist.merged(entry.plan.key, entry.plan.members, entry.plan.master());
    }
  }

  Registry& registry_;
  JobRun& run_;
  SweepOptions options_;
  const merge::Profile& profile_;
  Task pattern_;
  JobBatches batches_;
  Findings findings_{profile_};
  size_t batch_size_ = batches_.batch_size();  ///< Settled one batch ahead, for reading ahead.
};

}  // namespace

int64_t submit_sweep(Registry& registry, const SweepOptions& options, const std::string& trigger) {
  if (!options.strategy.empty()) merge::strategy_named(options.strategy);
  SweepOptions stored = options;
  stored.profile = registry.options.profiles.named(options.profile).name;
  return registry.jobs.submit("sweep", stored, trigger);
}

void run_sweep(Registry& registry, JobRun& run) { Sweep(registry, run).run(); }

std::optional<state::Entry> reconcile_key(Registry& registry, const merge::Profile& profile,
                                          const std::string& text, bool dry_run, bool may_list) {
  const auto key = profile.scheme->key_of(text);
  if (!key) return std::nullopt;
  if (may_list && dry_run) registry.key_leads.list_if_due(profile);
  std::vector<merge::Group> groups = registry.group_of(profile, text);
  if (groups.empty() && may_list && !dry_run) {
    // A listing names the persons of every group, so the store need not be asked for them.
    registry.key_leads.list_if_due(profile);
    rdf::Terms persons = registry.key_leads.of(profile, *key).persons;
    if (!persons.empty()) groups.push_back({*key, std::move(persons)});
  }
  Tasks tasks = tasks_for(std::move(groups), {.trigger = "key"});
  state::Entries entries = registry.reconcile(profile, std::move(tasks), dry_run);
  return entries.empty() ? std::nullopt : std::optional(std::move(entries.front()));
}

state::Job keep_as_job(Registry& registry, std::optional<state::Entry> entry) {
  constexpr int64_t kKeptKeyJobs = 100;
  state::Job job{.kind = "key",
                 .options = R"({"dry_run":true})",
                 .trigger = "request",
                 .status = state::JobStatus::Done,
                 .started = state::now(),
                 .finished = state::now()};
  if (entry) job.counts = {{"groups", 1}, {count_name(*entry), 1}};
  state::State& state = registry.state;
  state.database.transaction([&] {
    const int64_t oldest = state.jobs.newest_after(job.kind, kKeptKeyJobs);
    state.journal.forget_plans(oldest);
    state.jobs.remove(oldest);
    state.jobs.add(job);
    if (!entry) return;
    entry->job = job.id;
    state.journal.add(*entry);
  });
  return job;
}

Report report(Registry& registry, const merge::Profile& profile) {
  Report counts{Findings(profile)};
  store::Listing listing = registry.store.list_keys(profile);
  for (const merge::Group& group : counts.findings.groups_in(std::move(listing))) {
    ++counts.duplicates;
    const Standing standing =
        Verdicts(registry.state, profile, state::kKinds(Kind::Merge), {group.key, group.members})
            .standing();
    if (standing != Standing::Open)
      ++(standing == Standing::Rejected ? counts.rejected : counts.held);
  }
  return counts;
}

}  // namespace reconciler::service
