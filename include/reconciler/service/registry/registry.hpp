#pragma once

#include "reconciler/cron/pattern.hpp"
#include "reconciler/service/registry/directories.hpp"
#include "reconciler/service/registry/key_leads.hpp"
#include "reconciler/service/registry/merger.hpp"
#include "reconciler/service/work/workspace.hpp"

namespace reconciler::service {

struct RegistryOptions {
  merge::Profiles profiles;
  bool hold_all = false;
  std::optional<cron::Pattern> schedule;
  std::chrono::seconds patience{20};  ///< How long a job that has begun waits for the store.
  int64_t retention_days = 0;         ///< 0 keeps the history for ever.
  int64_t queue_limit = 1'000'000;
  int64_t queue_attempts = 5;

  /// From the `[profile]`, `[profiles]`, `[merge]` and `[journal]` sections.
  static RegistryOptions read(const config::Section& settings);
};

/// A store of persons with all that the service keeps about it. The use cases in this folder are
/// functions of it, and may be called on any thread.
struct Registry {
  /// Defines its kinds of job and of review in the workspace.
  Registry(Workspace& shared, store::QuadStore& persons, RegistryOptions settings);

  Workspace& work;
  state::State& state = work.state;
  Jobs& jobs = work.jobs;
  store::QuadStore& store;
  const RegistryOptions options;
  Merger merger{store, state, options.profiles, options.hold_all};
  KeyLeads key_leads{store};
  Directories directories{store, options.profiles, work.folder / "state.db"};

  /// Runs one batch, or previews it, in a turn of its own.
  state::Entries reconcile(const merge::Profile& profile, Tasks tasks, bool dry_run);
  /// The groups of the keys that these texts spell, as far as the usual spellings find them.
  std::vector<merge::Group> groups_of(const merge::Profile& profile,
                                      const std::vector<std::string>& texts) const;
  /// The same for one key, with those whom `key_leads` knows to spell it otherwise.
  std::vector<merge::Group> group_of(const merge::Profile& profile, const std::string& text);
};

/// Reviews of persons in the store. Accepting one merges its group, as docs/audit.md says.
std::shared_ptr<ReviewKind> group_reviews(Registry& registry);

}  // namespace reconciler::service
