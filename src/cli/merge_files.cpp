#include <nlohmann/json.hpp>

#include "merge_flags.hpp"
#include "progress.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/in_order.hpp"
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
  store::MemoryStore& store;
  rdf::Prefixes prefixes;
  rdf::Syntax syntax = rdf::Syntax::NQuads;  ///< One that can hold them all.
};

/// Going by its start, but not misled by short lines there.
size_t likely_lines(std::string_view text) {
  constexpr size_t kSample = 1 << 18, kShortLine = 100;
  const std::string_view start = text.substr(0, kSample);
  return text.size() / std::max(start.size() / (std::ranges::count(start, '\n') + 1), kShortLine);
}

void load_rdf_files(const MergeFlags& flags, LoadedFiles& loaded) {
  for (size_t index = 0; index < flags.files.size(); ++index) {
    const std::string& path = flags.files[index];
    const InputFile file(path);
    auto syntax = rdf::syntax_of(path);
    if (!syntax)
      syntax = rdf::syntax_named(flags.syntax.empty() && path == "-" ? "nq" : flags.syntax);
    rdf::Document document = rdf::document_of(file, syntax);
    if (flags.files.size() > 1) document.blank_prefix = fmt::format("f{}_", index + 1);
    loaded.store.expect(likely_lines(document.bytes));
    loaded.prefixes.merge(
        rdf::read(document, [&](const rdf::Quads& quads) { loaded.store.add(quads); }));
    const bool same = index == 0 || document.syntax == loaded.syntax;
    loaded.syntax = same ? document.syntax : rdf::Syntax::NQuads;
  }
}

void write_rdf(const LoadedFiles& loaded, rdf::Syntax syntax, OutputFile& output) {
  const store::MemoryStore& store = loaded.store;
  if (rdf::is_line_based(syntax)) {
    const auto spell = [&](size_t piece, std::string& lines) {
      lines.clear();
      store.each_in_piece(piece,
                          [&](const rdf::Quad& quad) { rdf::append_line(lines, quad, syntax); });
    };
    return in_order<std::string>(store.piece_count(), spell,
                                 [&](size_t, const std::string& lines) { output.write(lines); });
  }
  rdf::Writer writer(
      syntax, [&](std::string_view bytes) { output.write(bytes); }, loaded.prefixes);
  store.each_by_graph_and_subject([&](const rdf::Quad& quad) { writer.write(quad); });
  writer.finish();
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

using Visit = std::function<void(const state::Entry&)>;

/// Returns what each profile saw.
std::string sweep(const MergeFlags& flags, const merge::Profiles& profiles,
                  store::MemoryStore& store, const Visit& visit) {
  std::string seen;
  for (const merge::Profile* profile : profiles.chosen(flags.profile)) {
    service::Findings findings(*profile);
    ProgressBar bar("Merging");
    const auto note = [&](const state::Entry& entry) {
      if (flags.dry_run) findings.note(entry);
      visit(entry);
    };
    service::sweep_in_memory(store, *profile, findings, note,
                             [&](size_t done, size_t total) { bar.update(done, total); });
    seen += findings_text(findings.describe(flags.dry_run), profiles.chosen(flags.profile).size());
  }
  return seen;
}

}  // namespace

void load_rdf(const MergeFlags& flags, store::MemoryStore& store) {
  LoadedFiles loaded{store};
  load_rdf_files(flags, loaded);
}

void merge_files(const MergeFlags& flags) {
  merge::Profiles profiles = service::RegistryOptions::read(open_settings(flags.config)).profiles;
  profiles.named(flags.profile);
  if (!flags.strategy.empty()) profiles.set_strategy(merge::strategy_named(flags.strategy));
  if (flags.json && !flags.dry_run)
    throw Error(Fault::WrongCall, "With files, --json needs --dry-run");
  const auto named = flags.names_merges() ? named_merges(flags) : service::NamedMerges();
  // A dry run must not touch OUT, which may well be the input.
  OutputFile output(flags.dry_run ? "-" : flags.output);
  // The process ends with this command, and that frees millions of terms at once.
  static store::MemoryStore& store = *new store::MemoryStore;
  LoadedFiles loaded{store};
  load_rdf_files(flags, loaded);

  const std::string plan_path = flags.dry_run ? "" : plan_path_for(flags);
  std::optional<OutputFile> plans;
  if (!plan_path.empty()) plans.emplace(plan_path);

  std::map<std::string, int64_t> counts;
  const auto note = [&](const state::Entry& entry) {
    ++counts[count_name(entry)];
    if (plans) plans->write(service::json_line(service::describe(entry)));
    if (flags.dry_run) return output.write(shown(entry, flags));
    if (!named.empty() && entry.status != state::Status::Planned)
      fmt::print(stderr, "{}", shown(entry, flags));
  };
  const service::Task pattern{.trigger = std::string(service::kNamed),
                              .is_confirmed = flags.confirm};
  for (const auto& some : service::named_tasks(named, pattern, profiles, flags.profile, store))
    service::merge_named_in_memory(store, some, note);
  const std::string seen = named.empty() ? sweep(flags, profiles, store, note) : "";
  if (!flags.dry_run) {
    if (!named.empty()) refuse_unsettled(counts["held"], counts["failed"], "Nothing was written.");
    write_rdf(loaded, rdf::syntax_of(flags.output).value_or(loaded.syntax), output);
  }
  if (plans && (counts["merged"] > 0 || !flags.plan.empty())) {
    plans->commit();
    fmt::print(stderr, "The beaten values are in {}.\n", plan_path);
  }
  output.commit();
  const std::string summary = fmt::format("{} merged, {} held", counts["merged"], counts["held"]);
  if (flags.dry_run) {
    refuse_unsettled(0, counts["failed"], "Dry run, nothing changed.");
    fmt::print(flags.json ? stderr : stdout, "{}Dry run, nothing changed: {}.\n", seen, summary);
  } else {
    fmt::print(stderr, "{}{}{}.\n", seen, summary,
               counts["held"] > 0 ? "; --dry-run shows why" : "");
  }
}

}  // namespace reconciler::cli
