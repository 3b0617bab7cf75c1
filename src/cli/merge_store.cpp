#include <pwd.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "data_folder.hpp"
#include "merge_flags.hpp"
#include "progress.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/service/registry/describe.hpp"
#include "reconciler/service/registry/named_merge.hpp"
#include "reconciler/service/registry/sweep.hpp"
#include "reconciler/service/registry/undo.hpp"
#include "settings.hpp"
#include "stores.hpp"

namespace reconciler::cli {
namespace {

/// The route that does the same through a server that has the data folder.
std::string equivalent_route(const MergeFlags& flags) {
  std::string route = flags.merge != 0       ? fmt::format("/merges/{}/undo", flags.merge)
                      : flags.job != 0       ? fmt::format("/jobs/{}/undo", flags.job)
                      : flags.continued != 0 ? fmt::format("/jobs/{}/continue", flags.continued)
                      : flags.names_merges() ? "/merges/list"
                                             : "/reconciliate";
  const auto add = [&](bool wanted, const std::string& parameter) {
    if (wanted) route += (route.find('?') == std::string::npos ? '?' : '&') + parameter;
  };
  add(flags.dry_run, "dry-run");
  add(!flags.strategy.empty(), "strategy=" + flags.strategy);
  add(!flags.profile.empty(), "profile=" + flags.profile);
  add(flags.confirm, "confirm");
  add(flags.retake, "retake");
  add(flags.skip_conflicts, "skip-conflicts");
  add(flags.force, "force");
  return route;
}

/// From the system's accounts, since anyone can set a variable.
std::string command_line_user() {
  const passwd* account = ::getpwuid(::getuid());  // NOLINT(concurrency-mt-unsafe): no thread yet
  return fmt::format("(command line: {})", account ? account->pw_name : std::to_string(::getuid()));
}

void with_registry(const MergeFlags& flags, const std::function<void(service::Registry&)>& work) {
  const telemetry::CallScope call({.actor = command_line_user(), .note = flags.note});
  const config::Section settings = open_settings(flags.config);
  const auto sparql = store::read_sparql_options(settings.section("store"), flags.endpoint);
  auto options = service::RegistryOptions::read(settings);
  const std::filesystem::path folder = data_path(settings, flags.data);
  const bool undoing = flags.job != 0 || flags.merge != 0;
  if (undoing && !std::filesystem::exists(folder)) {
    throw Error(Fault::NotFound, "There is no data folder '{}'; name the journal's with --data",
                folder.string());
  }
  // A server's lock says more than the lack of a store does.
  std::optional<DataFolder> in_use;
  if (std::filesystem::exists(folder)) in_use.emplace(folder, sparql, equivalent_route(flags));
  if (sparql.endpoint.empty() && !std::filesystem::exists(embedded_store_file(folder))) {
    throw Error(Fault::WrongCall, "Name {}an --endpoint: '{}' has no embedded store",
                undoing ? "" : "files or ", folder.string());
  }
  const auto store = open_store(sparql, folder);
  store->ping();
  if (!in_use) in_use.emplace(folder, sparql, equivalent_route(flags));
  service::Workspace workspace(folder, options.patience);
  service::Registry registry(workspace, *store, std::move(options));
  in_use->note_new_files();
  work(registry);
  if (!registry.state.doubts.overruled().empty()) {
    fmt::print(stderr,
               "Warning: an earlier update got no answer, and may yet land on what was just "
               "written. `serve` watches for that, and the next `merge` repairs it; run one of "
               "them half an hour from now.\n");
  }
}

state::Job run_with_bar(service::Registry& registry, int64_t id) {
  ProgressBar bar(fmt::format("Job {}", id));
  return registry.jobs.run_now(id, [&](const state::Job& job) { bar.update(job.done, job.total); });
}

/// Jobs that a crash cut short come first, as they would in a server.
void finish_earlier_jobs(service::Registry& registry, int64_t before) {
  for (const state::Job& job : registry.state.jobs.unfinished()) {
    if (job.id < before && registry.jobs.defines(job.kind)) run_with_bar(registry, job.id);
  }
}

std::string counts_text(const state::Job& job, bool dry_run) {
  std::string text = fmt::format("{}ob {}", dry_run ? "Dry run, nothing changed. J" : "J", job.id);
  const char* separator = ":";
  for (const char* name :
       {"groups", "merged", "undone", "late_links", "held", "rejected", "failed"}) {
    const auto count = job.counts.find(name);
    if (count == job.counts.end()) continue;
    text += fmt::format("{} {} {}", std::exchange(separator, ","), count->second, name);
  }
  std::replace(text.begin(), text.end(), '_', ' ');
  return text + ".\n";
}

void run_and_show(service::Registry& registry, int64_t id, const MergeFlags& flags) {
  if (!flags.dry_run) finish_earlier_jobs(registry, id);
  state::Job job = run_with_bar(registry, id);
  OutputFile output("-");
  const auto show = [&](const state::Entry& entry) { output.write(shown(entry, flags)); };
  if (flags.dry_run || flags.json) {
    registry.jobs.each_outcome(id, {}, show);
  } else {
    for (const char* status : {"held", "failed", "incomplete"}) {
      registry.jobs.each_outcome(id, {.status = status}, show);
    }
  }
  output.commit();
  if (!job.error.empty()) {
    throw Error(Fault::Store, "Job {} failed. {}{}", id, job.error,
                job.kind == "undo" || flags.dry_run
                    ? ""
                    : fmt::format(". It has merged {} groups and begun {}; `merge --continue {}` "
                                  "goes on with it",
                                  job.counts["merged"], job.counts["pending"], id));
  }
  fmt::print(flags.json ? stderr : stdout, "{}{}",
             findings_text(nlohmann::ordered_json::parse(job.findings),
                           registry.options.profiles.chosen(flags.profile).size()),
             counts_text(job, flags.dry_run));
  if (job.kind == service::kNamed) {
    refuse_unsettled(flags.dry_run ? 0 : job.counts["held"], job.counts["failed"],
                     "Those were left as they are.");
  }
  if (job.counts["failed"] > 0) throw Error(Fault::Store, "{} groups failed", job.counts["failed"]);
}

}  // namespace

std::string findings_text(const nlohmann::ordered_json& findings, size_t profiles) {
  const bool is_idle =
      profiles > 1 && !findings.contains("profile") && findings.value("persons", 0) == 0;
  return is_idle ? "" : service::summarise_findings(findings);
}

std::string shown(const state::Entry& entry, const MergeFlags& flags) {
  return flags.json ? service::json_line(service::describe(entry))
                    : service::summarise(entry) + '\n';
}

void merge_store(const MergeFlags& flags) {
  const auto named = flags.names_merges() ? named_merges(flags) : service::NamedMerges();
  with_registry(flags, [&](service::Registry& registry) {
    if (flags.continued != 0) {
      if (!registry.jobs.defines(registry.jobs.find(flags.continued).kind))
        throw Error(Fault::Conflict, "Only the server can continue job {}", flags.continued);
      registry.jobs.resume(flags.continued);
      return run_and_show(registry, flags.continued, flags);
    }
    if (!named.empty()) {
      const service::NamedOptions options{flags.dry_run, flags.confirm, flags.profile,
                                          flags.strategy};
      return run_and_show(registry, service::submit_named(registry, named, options), flags);
    }
    for (const merge::Profile* profile : registry.options.profiles.chosen(flags.profile)) {
      const service::SweepOptions options{flags.dry_run, flags.strategy, flags.retake,
                                          profile->name};
      run_and_show(registry, service::submit_sweep(registry, options, "sweep"), flags);
    }
  });
}

void undo_in_store(const MergeFlags& flags) {
  with_registry(flags, [&](service::Registry& registry) {
    const service::UndoOptions options{flags.dry_run, flags.skip_conflicts, flags.force};
    if (flags.merge != 0) {
      fmt::print("{}", shown(service::undo_merge(registry, flags.merge, options), flags));
      if (!flags.json) fmt::print("{}\n", flags.dry_run ? "Dry run, nothing changed." : "Undone.");
      return;
    }
    // No process runs it any more, and whoever wants it undone does not want it finished first.
    if (!flags.dry_run && !registry.jobs.find(flags.job).has_ended())
      registry.jobs.cancel(flags.job);
    run_and_show(registry, service::submit_undo(registry, flags.job, options), flags);
  });
}

}  // namespace reconciler::cli
