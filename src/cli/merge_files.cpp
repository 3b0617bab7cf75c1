#include <future>
#include <nlohmann/json.hpp>

#include "merge_flags.hpp"
#include "progress.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/rdf/reader.hpp"
#include "reconciler/rdf/writer.hpp"
#include "reconciler/service/registry/describe.hpp"
#include "reconciler/service/registry/file_merge.hpp"
#include "reconciler/service/registry/registry.hpp"
#include "settings.hpp"

namespace reconciler::cli {
namespace {

struct LoadedFiles {
  store::MemoryStore store;
  rdf::Prefixes prefixes;
  rdf::Syntax syntax = rdf::Syntax::NQuads;  ///< One that can hold them all.
};

void load_rdf_files(const MergeFlags& flags, LoadedFiles& loaded) {
  for (size_t index = 0; index < flags.files.size(); ++index) {
    const std::string& path = flags.files[index];
    const InputFile file(path);
    auto syntax = rdf::syntax_of(path);
    if (!syntax)
      syntax = rdf::syntax_named(flags.syntax.empty() && path == "-" ? "nq" : flags.syntax);
    rdf::Document document = rdf::document_of(file, syntax);
    if (flags.files.size() > 1) document.blank_prefix = fmt::format("f{}_", index + 1);
    loaded.prefixes.merge(
        rdf::read(document, [&](const rdf::Quads& quads) { loaded.store.add(quads); }));
    const bool same = index == 0 || document.syntax == loaded.syntax;
    loaded.syntax = same ? document.syntax : rdf::Syntax::NQuads;
  }
}

void write_rdf(const LoadedFiles& loaded, rdf::Syntax syntax, OutputFile& output) {
  using enum store::MemoryStore::Order;
  // The kernel takes as long to store a piece as we take to spell the next.
  std::future<void> storing = std::async(std::launch::deferred, [] {});
  const auto store_in_background = [&](std::string_view bytes) {
    std::string piece(bytes);
    storing.get();
    storing = std::async(std::launch::async,
                         [&output, piece = std::move(piece)] { output.write(piece); });
  };
  rdf::Writer writer(syntax, store_in_background, loaded.prefixes);
  loaded.store.each(rdf::is_line_based(syntax) ? AsAdded : ByGraphAndSubject,
                    [&](const rdf::Quad& quad) { writer.write(quad); });
  writer.finish();
  storing.get();
}

/// Where the plans go, if anywhere. Once an input is replaced, only they have the beaten values.
std::string plan_path_for(const MergeFlags& flags) {
  const auto is_input = [&](const std::string& path) {
    return std::ranges::any_of(flags.files, [&](const std::string& file) {
      std::error_code missing;
      return std::filesystem::equivalent(file == "-" ? "/dev/stdin" : file, path, missing);
    });
  };
  if (!flags.plan.empty() && (is_input(flags.plan) || flags.plan == flags.output))
    throw Error(Fault::WrongCall, "--plan needs a file of its own");
  if (!flags.plan.empty() || !is_input(flags.output)) return flags.plan;
  std::string path = flags.output + ".plan.jsonl";
  for (int number = 2; std::filesystem::exists(path); ++number)
    path = fmt::format("{}.plan-{}.jsonl", flags.output, number);
  return path;
}

}  // namespace

void merge_files(const MergeFlags& flags) {
  merge::Profile profile = service::RegistryOptions::read(open_settings(flags.config)).profile;
  if (!flags.strategy.empty()) profile.strategy = merge::strategy_named(flags.strategy);
  if (flags.json && !flags.dry_run)
    throw Error(Fault::WrongCall, "With files, --json needs --dry-run");
  // A dry run must not touch OUT, which may well be the input.
  OutputFile output(flags.dry_run ? "-" : flags.output);
  LoadedFiles loaded;
  load_rdf_files(flags, loaded);

  const std::string plan_path = flags.dry_run ? "" : plan_path_for(flags);
  std::optional<OutputFile> plans;
  if (!plan_path.empty()) plans.emplace(plan_path);

  service::Findings findings(profile);
  size_t merged = 0;
  size_t held = 0;
  {
    ProgressBar bar("Merging");
    const auto note = [&](const state::Entry& entry) {
      ++(entry.status == state::Status::Held ? held : merged);
      if (plans) plans->write(service::json_line(service::describe(entry)));
      if (!flags.dry_run) return;
      findings.note(entry);
      output.write(shown(entry, flags));
    };
    service::sweep_in_memory(loaded.store, profile, findings, note,
                             [&](size_t done, size_t total) { bar.update(done, total); });
  }
  if (!flags.dry_run)
    write_rdf(loaded, rdf::syntax_of(flags.output).value_or(loaded.syntax), output);
  if (plans && (merged > 0 || !flags.plan.empty())) {
    plans->commit();
    fmt::print(stderr, "The beaten values are in {}.\n", plan_path);
  }
  output.commit();
  const std::string seen = service::summarise_findings(findings.describe(flags.dry_run));
  const std::string counts = fmt::format("{} merged, {} held", merged, held);
  if (flags.dry_run) {
    fmt::print(flags.json ? stderr : stdout, "{}Dry run, nothing changed: {}.\n", seen, counts);
  } else {
    fmt::print(stderr, "{}{}{}.\n", seen, counts, held > 0 ? "; --dry-run shows why" : "");
  }
}

}  // namespace reconciler::cli
