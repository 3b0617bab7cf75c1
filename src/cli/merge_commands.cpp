#include "commands.hpp"
#include "merge_flags.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/merge/flaws.hpp"

namespace reconciler::cli {
namespace {

CLI::Option* add_store_options(CLI::App& command, MergeFlags& flags) {
  command
      .add_option("--data", flags.data,
                  "The data folder, with the journal [RECONCILER_DATA, ./data]")
      ->type_name("DIR");
  command.add_option("--config", flags.config, "The settings file [RECONCILER_CONFIG]")
      ->type_name("FILE");
  return command
      .add_option("--endpoint", flags.endpoint,
                  "A SPARQL endpoint [MU_SPARQL_ENDPOINT, the embedded store]")
      ->type_name("URL");
}

CLI::Option* add_registry_options(CLI::App& command, MergeFlags& flags) {
  command.add_flag("--dry-run", flags.dry_run, "Show the plan, and change nothing");
  command.add_option("--note", flags.note, "Why, for the history of a store")->type_name("TEXT");
  command.add_flag("--json", flags.json, "Show plans as JSON Lines");
  return add_store_options(command, flags);
}

CLI::Option* add_file_options(CLI::App& command, MergeFlags& flags) {
  auto* files = command.add_option("FILE", flags.files,
                                   "N-Quads, TriG, Turtle or N-Triples; - is standard input");
  command.add_option("--syntax", flags.syntax, "For files whose name does not tell it [nq]")
      ->check(CLI::IsMember({"nq", "nt", "trig", "ttl"}))
      ->needs(files);
  command.add_option("--profile", flags.profile, "Only this profile, such as default [all]")
      ->type_name("NAME");
  return files;
}

void add_named_options(CLI::App& merge, MergeFlags& flags) {
  auto* same = merge.add_option("--same", flags.same, "Merge only these, and keep the first")
                   ->type_name("MASTER,OTHER[,...]")
                   ->allow_extra_args(false)
                   ->excludes("--retake", "--continue");
  merge.add_option("--same-list", flags.same_list, "The same for each line of a file")
      ->type_name("FILE")
      ->excludes(same, "--retake", "--continue");
  merge.add_option("--keep", flags.keep, "The value that the master keeps")
      ->type_name("FIELD=VALUE")
      ->allow_extra_args(false)
      ->needs(same);
  merge.add_flag("--confirm", flags.confirm, "Merge named members also if they seem to differ");
}

void add_merge(CLI::App& app) {
  const auto flags = std::make_shared<MergeFlags>();
  auto* merge =
      app.add_subcommand("merge", "Merge what shares a key or is named, in RDF files or a store");
  auto* files = add_file_options(*merge, *flags);
  merge->add_option("-o,--output", flags->output, "Where the merged files go [standard output]")
      ->type_name("OUT")
      ->needs(files);
  merge
      ->add_option("--plan", flags->plan,
                   "Where the plans go, as JSON Lines [beside OUT, if that is an input]")
      ->type_name("FILE")
      ->needs(files);
  merge->add_option("--strategy", flags->strategy, "How field values are selected [selectFirst]")
      ->check(CLI::IsMember(merge::strategy_names()));
  merge->add_flag("--retake", flags->retake, "Also take the groups of undone jobs")
      ->excludes(files);
  add_registry_options(*merge, *flags)->excludes(files);
  merge->add_option("--continue", flags->continued, "Go on with a failed or cancelled job")
      ->type_name("JOB")
      ->check(CLI::PositiveNumber)
      ->excludes(files, "--strategy", "--retake", "--dry-run", "--profile");
  add_named_options(*merge, *flags);
  merge->footer(
      "Examples:\n"
      "  reconciler merge persons.trig -o merged.trig\n"
      "  reconciler merge persons.trig --same-list pairs.csv --dry-run\n"
      "  reconciler merge --endpoint http://localhost:8890/sparql --dry-run");
  merge->callback([flags] {
    if (flags->confirm && !flags->names_merges())
      throw Error(Fault::WrongCall, "--confirm needs --same or --same-list");
    flags->files.empty() ? merge_store(*flags) : merge_files(*flags);
  });
}

void add_undo(CLI::App& app) {
  const auto flags = std::make_shared<MergeFlags>();
  auto* undo = app.add_subcommand("undo", "Take back one merge, or all merges of a job");
  auto* what = undo->add_option_group("What to undo")->require_option(1);
  auto* job = what->add_option("--job", flags->job, "A sweep or a list")
                  ->type_name("ID")
                  ->check(CLI::PositiveNumber);
  what->add_option("--merge", flags->merge, "One merge")
      ->type_name("ID")
      ->check(CLI::PositiveNumber);
  undo->add_flag("--skip-conflicts", flags->skip_conflicts,
                 "Undo the rest where some merges conflict")
      ->needs(job);
  undo->add_flag("--force", flags->force, "Leave later edits standing, and restore the rest");
  add_registry_options(*undo, *flags);
  undo->footer(
      "Example:\n"
      "  reconciler undo --job 3 --endpoint http://localhost:8890/sparql --dry-run");
  undo->callback([flags] { undo_in_store(*flags); });
}

void add_inspect(CLI::App& app) {
  const auto flags = std::make_shared<MergeFlags>();
  auto* command = app.add_subcommand("inspect", "List what a sweep cannot see, and change nothing");
  auto* files = add_file_options(*command, *flags);
  add_store_options(*command, *flags)->excludes(files);
  auto* json = command->add_flag("--json", flags->json, "Show findings as JSON Lines");
  command
      ->add_option("--repairs", flags->repairs,
                   "Show the repairs of one kind, for merge --same-list")
      ->check(CLI::IsMember({std::string(merge::kRetiredLink), std::string(merge::kTwins)}))
      ->excludes(json);
  command->footer("Example:\n  reconciler inspect --endpoint http://localhost:8890/sparql");
  command->callback([flags] { inspect(*flags); });
}

}  // namespace

void add_merge_commands(CLI::App& app) {
  add_merge(app);
  add_undo(app);
  add_inspect(app);
}

}  // namespace reconciler::cli
