#include "reconciler/service/registry/registry.hpp"

#include "reconciler/base/error.hpp"
#include "reconciler/service/registry/inspection.hpp"
#include "reconciler/service/registry/named_merge.hpp"
#include "reconciler/service/registry/sweep.hpp"
#include "reconciler/service/registry/undo.hpp"
#include "reverted.hpp"

namespace reconciler::service {
namespace {

std::optional<cron::Pattern> read_schedule(const config::Section& merge) {
  const config::Key key = {"schedule", "RECONCILIATION_CRON_PATTERN"};
  const std::string text = merge.text(key).value_or("off");
  if (text.empty() || text == "off") return std::nullopt;
  try {
    return cron::Pattern::parse(text);
  } catch (const Error& error) {
    merge.fail(key, fmt::format("must be a cron pattern or \"off\": {}", error.what()));
  }
}

}  // namespace

RegistryOptions RegistryOptions::read(const config::Section& settings) {
  RegistryOptions options{merge::Profiles(settings)};
  const config::Section merge = settings.section("merge");
  if (const auto strategy = merge.choice("strategy", merge::strategy_names())) {
    options.profiles.set_strategy(merge::strategy_named(*strategy));
  }
  options.hold_all = merge.flag("hold_all").value_or(options.hold_all);
  options.schedule = read_schedule(merge);
  options.patience =
      std::chrono::seconds(merge.integer("patience", 0, 86'400).value_or(options.patience.count()));
  merge.reject_unread();

  const config::Section journal = settings.section("journal");
  options.retention_days =
      journal.integer("retention_days", 0, 36'500).value_or(options.retention_days);
  options.queue_limit =
      journal.integer("queue_limit", 1, 100'000'000).value_or(options.queue_limit);
  options.queue_attempts =
      journal.integer("queue_attempts", 1, 20).value_or(options.queue_attempts);
  journal.reject_unread();
  return options;
}

Registry::Registry(Workspace& shared, store::QuadStore& persons, RegistryOptions settings)
    : work(shared), store(persons), options(std::move(settings)) {
  for (const auto kind : {state::Kind::Merge, state::Kind::LateLinks, state::Kind::LateNode})
    work.reviews.define(state::kKinds(kind), group_reviews(*this));
  work.reviews.define(kNamed, group_reviews(*this));
  jobs.define(std::string(kNamed), [this](JobRun& run) { run_named(*this, run); });
  jobs.define("inspection", [this](JobRun& run) { run_inspection(*this, run); });
  jobs.define("sweep", [this](JobRun& run) { run_sweep(*this, run); });
  jobs.define("undo", [this](JobRun& run) { run_undo(*this, run); });
}

state::Entries Registry::reconcile(const merge::Profile& profile, Tasks tasks, bool dry_run) {
  const Merger::Turn turn(merger);
  store::Overlay overlay(store);
  if (dry_run) return merger.preview(turn, profile, std::move(tasks), overlay);
  rdf::Terms members;
  for (const Task& task : tasks)
    members.insert(members.end(), task.group.members.begin(), task.group.members.end());
  notice_reverted_merges(*this, turn, std::move(members));
  return merger.run(turn, profile, std::move(tasks));
}

std::vector<merge::Group> Registry::groups_of(const merge::Profile& profile,
                                              const std::vector<std::string>& texts) const {
  rdf::Terms literals;
  for (const std::string& text : texts) {
    for (rdf::Term& literal : profile.scheme->usual_spellings(text)) {
      literals.push_back(std::move(literal));
    }
  }
  merge::sort_unique(literals);
  return merge::find_groups(store.find_keys(profile, literals), *profile.scheme);
}

std::vector<merge::Group> Registry::group_of(const merge::Profile& profile,
                                             const std::string& text) {
  const auto key = profile.scheme->key_of(text);
  if (!key) return {};
  auto [spellings, members] = key_leads.of(profile, *key);
  spellings.insert(text);
  for (const merge::Group& group : groups_of(profile, {spellings.begin(), spellings.end()}))
    members.insert(members.end(), group.members.begin(), group.members.end());
  merge::sort_unique(members);
  if (members.empty()) return {};
  return {{*key, std::move(members)}};
}

}  // namespace reconciler::service
