#include "commands.hpp"
#include "merge_flags.hpp"
#include "reconciler/merge/profile.hpp"

namespace reconciler::cli {
namespace {

CLI::Option* add_registry_options(CLI::App& command, MergeFlags& flags) {
  command.add_flag("--dry-run", flags.dry_run, "Show the plan, and change nothing");
  command.add_option("--note", flags.note, "Why, for the history of a store")->type_name("TEXT");
  command.add_flag("--json", flags.json, "Show plans as JSON Lines");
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

void add_merge(CLI::App& app) {
  const auto flags = std::make_shared<MergeFlags>();
  auto* merge =
      app.add_subcommand("merge", "Merge persons who share a key, in RDF files or a store");
  auto* files = merge->add_option("FILE", flags->files,
                                  "N-Quads, TriG, Turtle or N-Triples; - is standard input");
  merge->add_option("-o,--output", flags->output, "Where the merged files go [standard output]")
      ->type_name("OUT")
      ->needs(files);
  merge
      ->add_option("--plan", flags->plan,
                   "Where the plans go, as JSON Lines [beside OUT, if that is an input]")
      ->type_name("FILE")
      ->needs(files);
  merge->add_option("--syntax", flags->syntax, "For files whose name does not tell it [nq]")
      ->check(CLI::IsMember({"nq", "nt", "trig", "ttl"}))
      ->needs(files);
  merge->add_option("--strategy", flags->strategy, "How field values are selected [selectFirst]")
      ->check(CLI::IsMember(merge::strategy_names()));
  merge->add_flag("--retake", flags->retake, "Also take the groups of undone jobs")
      ->excludes(files);
  add_registry_options(*merge, *flags)->excludes(files);
  merge->add_option("--continue", flags->continued, "Go on with a failed or cancelled job")
      ->type_name("JOB")
      ->check(CLI::PositiveNumber)
      ->excludes(files, "--strategy", "--retake", "--dry-run");
  merge->footer(
      "Examples:\n"
      "  reconciler merge persons.trig -o merged.trig\n"
      "  reconciler merge --endpoint http://localhost:8890/sparql --dry-run");
  merge->callback([flags] { flags->files.empty() ? merge_store(*flags) : merge_files(*flags); });
}

void add_undo(CLI::App& app) {
  const auto flags = std::make_shared<MergeFlags>();
  auto* undo = app.add_subcommand("undo", "Take back one merge, or all merges of a sweep");
  auto* what = undo->add_option_group("What to undo")->require_option(1);
  auto* job =
      what->add_option("--job", flags->job, "A sweep")->type_name("ID")->check(CLI::PositiveNumber);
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

}  // namespace

void add_merge_commands(CLI::App& app) {
  add_merge(app);
  add_undo(app);
}

}  // namespace reconciler::cli
