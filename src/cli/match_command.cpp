#include <fmt/ranges.h>

#include <utility>

#include "commands.hpp"
#include "match_input.hpp"
#include "progress.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/golden/accounts.hpp"
#include "reconciler/golden/formats.hpp"
#include "reconciler/match/accuracy.hpp"
#include "reconciler/service/steering.hpp"
#include "table_options.hpp"

namespace reconciler::cli {
namespace {

struct MatchCall {
  std::vector<std::string> inputs;
  std::string output = "-";
  std::string format = "clusters";
  std::string config, id, nicknames, model, save_model, truth, labels;
  std::map<std::string, std::string> reading;
  std::vector<std::string> roles, never_differ, explain;
  std::optional<double> threshold;
  bool one_per_source = false;
  bool trace = false;
  size_t threads = core_count();
};

service::MatchSettings match_settings(const MatchCall& call) {
  auto all = service::MatchSettings::read(config::Section::load(call.config));
  all.steer(call.threshold, call.never_differ);
  if (!call.labels.empty()) all.labels = call.labels;
  match::Settings& settings = all.matcher;
  settings.one_per_source |= call.one_per_source;
  for (const std::string& assignment : call.roles) {
    const size_t equals = assignment.rfind('=');
    const auto role = match::parse_role(assignment.substr(equals + 1));
    if (equals == std::string::npos || !role) {
      throw Error(Fault::WrongCall, "--role {} must be COLUMN=ROLE; the roles are: {}", assignment,
                  fmt::join(match::role_names(), ", "));
    }
    settings.roles.push_back({assignment.substr(0, equals), *role});
  }
  if (!call.id.empty()) settings.roles.push_back({call.id, match::Role::Id});
  if (!call.nicknames.empty()) {
    std::ranges::copy(match::read_nicknames(call.nicknames),
                      std::back_inserter(settings.nicknames));
  }
  if (settings.one_per_source && call.inputs.size() < 2) {
    throw Error(Fault::WrongCall, "One record per source needs two or more files");
  }
  if (call.trace && call.format != "documents")
    throw Error(Fault::WrongCall, "--trace needs --format documents");
  return all;
}

/// Spells the settings' columns as the records do. A misspelt column or source would otherwise
/// change the result without a word.
void resolve_match_names(match::Settings& settings, const match::Records& records) {
  if (records.size() == 0) return;
  const auto resolve = [&](std::string& column) {
    if (!records.find(column)) column = records.columns()[records.require(column)];
  };
  const auto resolve_keys = [&](auto& by_column) {
    for (const auto& [given, value] : std::exchange(by_column, {})) {
      std::string column = given;
      resolve(column);
      by_column[column] = value;
    }
  };
  for (auto& [column, role] : settings.roles) resolve(column);
  for (match::Rule& rule : settings.never_differ) resolve(rule.column);
  resolve_keys(settings.master.selectors);
  if (!settings.master.recency_column.empty()) resolve(settings.master.recency_column);
  if (auto& rule = settings.distance_rule) {
    resolve_keys(rule->weights);
    if (!rule->discriminator.empty()) resolve(rule->discriminator);
  }
  for (const auto& [source, weight] : settings.master.source_weights) {
    if (std::ranges::count(records.sources(), source) > 0) continue;
    throw Error(Fault::WrongCall, "There is no source \"{}\"; the sources are: {}", source,
                fmt::join(records.sources(), ", "));
  }
}

match::Model load_match_model(const std::string& path, const match::Records& records) {
  match::Model model = match::Model::load(InputFile(path).bytes());
  const auto is_used = [&](const match::ColumnRole& entry) {
    return entry.role != match::Role::Id && entry.role != match::Role::Ignore &&
           records.find(entry.column);
  };
  if (records.size() > 0 && std::ranges::none_of(model.roles(), is_used)) {
    throw Error(Fault::BadInput, "The model in {} was learned from other columns", path);
  }
  if (model.is_outdated()) {
    fmt::print(stderr,
               "Warning: {} is of an earlier version. Its roles and nicknames are used, but not "
               "its weights; learn it again for the best result\n",
               path);
  }
  return model;
}

/// A matching, with what it was made from.
struct Matched {
  const MatchInput& input;
  const match::Settings& settings;
  match::Run run;
  match::Matching matching;
  golden::Names names{input.records(), matching.model.id_columns()};
  match::Report report = match::report(input.records(), matching, settings);
};

Matched find_matches(const MatchCall& call, const service::MatchSettings& settings,
                     const MatchInput& input) {
  std::optional<match::Model> model;
  if (!call.model.empty()) model = load_match_model(call.model, input.records());
  std::optional<ProgressBar> bar;
  std::string shown;
  const auto progress = [&](std::string_view stage, double done) {
    if (stage != shown) bar.emplace(shown = stage);
    bar->update(static_cast<size_t>(done * 1000), 1000);
  };
  match::Run run{.progress = progress, .threads = call.threads};
  match::Matching matching = service::match_labelled(input.records(), settings, model, run);
  run.progress = nullptr;
  return {input, settings.matcher, std::move(run), std::move(matching)};
}

void write_matches(const MatchCall& call, const Matched& matched, const table::Sink& sink) {
  const auto& [input, settings, run, matching, names, report] = matched;
  const auto& [model, clustering] = matching;
  const match::Records& records = input.records();
  if (!call.explain.empty()) {
    const uint32_t first = names.find(call.explain[0]), second = names.find(call.explain[1]);
    const auto judgement = match::judge(records, matching, settings, run, first, second);
    return sink(golden::judgement_text(judgement, model, settings, names));
  }
  if (call.format == "clusters") {
    if (input.tables().size() > 1) return golden::write_joined_clusters(records, clustering, sink);
    return golden::write_clusters(input.tables()[0], records, clustering, sink);
  }
  if (call.format == "doubtful") return golden::write_doubtful(names, clustering, sink);
  if (call.format == "pairs") return golden::write_pairs(names, clustering, sink);
  if (call.format == "report") return sink(golden::report_text(report, matching, settings, names));
  const golden::MasterBuilder masters(records, settings.master, model.id_columns());
  if (call.format == "golden") return golden::write_golden(names, clustering, masters, sink);
  golden::write_documents(names, clustering, masters, call.trace, sink);
}

void summarise_matches(const Matched& matched, const std::vector<uint32_t>& truth) {
  const auto& [model, clustering] = matched.matching;
  std::vector<std::string> roles;
  for (const auto& [column, role] : model.roles())
    roles.push_back(fmt::format("{}={}", column, name_of(role)));
  fmt::print(stderr, "Roles: {}\n", fmt::join(roles, ", "));
  if (const match::Run& run = matched.run; !run.together.empty() || !run.apart.empty()) {
    fmt::print(stderr, "Labels: {} same, {} different\n", run.together.size(), run.apart.size());
  }
  fmt::print(stderr, "Records: {}, entities: {}, doubtful pairs: {}\n", clustering.cluster.size(),
             clustering.cluster_count, clustering.doubtful.size());
  for (const std::string& warning : matched.report.warnings)
    fmt::print(stderr, "Warning: {}\n", warning);
  if (truth.empty()) return;
  const auto [precision, recall, f1] = match::measure_accuracy(truth, clustering.cluster);
  fmt::print(stderr, "Precision {:.4f}, recall {:.4f}, F1 {:.4f}\n", precision, recall, f1);
}

bool keeps_rows(const MatchCall& call) {
  return call.format == "clusters" && call.explain.empty() && call.inputs.size() == 1;
}

/// Only one file's clusters hold all that it held, so only they may take its place.
void refuse_replacing_match_input(const MatchCall& call, const std::string& labels) {
  const auto refuse = [](const std::string& read, const std::string& written, const char* option) {
    std::error_code missing;
    if (!std::filesystem::equivalent(read, written, missing)) return;
    throw Error(Fault::WrongCall, "The result would replace {}; give {} another file", read,
                option);
  };
  for (const std::string& input : call.inputs) {
    if (!keeps_rows(call)) refuse(input, call.output, "-o");
    refuse(input, call.save_model, "--save-model");
  }
  for (const std::string& other : {call.truth, call.config, call.nicknames, labels}) {
    refuse(other, call.output, "-o");
    refuse(other, call.save_model, "--save-model");
  }
  refuse(call.model, call.output, "-o");
}

void run_match(const MatchCall& call) {
  service::MatchSettings settings = match_settings(call);
  refuse_replacing_match_input(call, settings.labels);
  const bool is_table =
      call.explain.empty() && call.format != "documents" && call.format != "report";
  const table::Form form = result_form(call.output, is_table);
  table::ReadOptions reading = table::parse_read_options(call.reading);
  for (const auto& [column, role] : settings.matcher.roles) reading.named.push_back(column);
  for (const match::Rule& rule : settings.matcher.never_differ)
    reading.named.push_back(rule.column);
  const MatchInput input(call.inputs, reading);
  const table::Reader& first = input.tables()[0].reader();
  table::refuse_replacing_part(first.origin(), call.inputs[0], call.output);
  resolve_match_names(settings.matcher, input.records());
  OutputFile output(call.output);
  const Matched matched = find_matches(call, settings, input);
  const auto truth =
      call.truth.empty() ? std::vector<uint32_t>() : read_truth(call.truth, matched.names);
  const auto write = [&](const table::Sink& text) { write_matches(call, matched, text); };
  const auto sink = [&](std::string_view bytes) { output.write(bytes); };
  keeps_rows(call) ? table::write_back(first, form, write, sink)
                   : table::write_made(form, write, sink);
  if (!call.save_model.empty()) {
    OutputFile saved(call.save_model);
    saved.write(matched.matching.model.save());
    saved.commit();
  }
  output.commit();
  summarise_matches(matched, truth);
}

}  // namespace

void add_match_command(CLI::App& app) {
  const auto call = std::make_shared<MatchCall>();
  CLI::App* command =
      app.add_subcommand("match", "Find the records that are the same despite typos and gaps");
  const auto option = [&](const char* name, auto& value, const char* type, const char* help) {
    return command->add_option(name, value, help)->type_name(type);
  };
  option("FILE", call->inputs, "",
         "Tables as text, .xlsx, gzip or zip, each a source; - for standard input")
      ->required();
  option("-o,--output", call->output, "FILE", "Where to write; by default standard output");
  auto* format = option("--format", call->format, "FORMAT",
                        "Rows with their cluster (the default), one row or document for each "
                        "entity, scored pairs, only the doubtful ones, or a report to read")
                     ->check(CLI::IsMember(
                         {"clusters", "golden", "documents", "pairs", "doubtful", "report"}));
  command->add_flag("--trace", call->trace, "In documents, name the sources of each value");
  option("--explain", call->explain, "ID,ID", "Compare two records field by field instead")
      ->expected(2)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->excludes(format);
  option("--threshold", call->threshold, "P", "The probability from which records are joined");
  option("--never-differ", call->never_differ, "A,B:year",
         "Never join records that differ in these columns")
      ->delimiter(',')
      ->allow_extra_args(false);
  option("--labels", call->labels, "FILE",
         "Pairs to obey and learn from: a table of first,second,same");
  command->add_flag("--one-per-source", call->one_per_source,
                    "No file holds the same entity twice");
  option("--config", call->config, "FILE", "Settings, of which [match] is read");
  auto* id = option("--id", call->id, "COLUMN", "The column that names each record");
  auto* role =
      option("--role", call->roles, "COLUMN=ROLE", "Override an inferred role; may be repeated")
          ->allow_extra_args(false);
  auto* nicknames =
      option("--nicknames", call->nicknames, "FILE", "More nicknames, one group a line");
  option("--save-model", call->save_model, "FILE", "Keep the learned model");
  option("--model", call->model, "FILE", "Use a saved model instead of learning")
      ->excludes(id, role, nicknames);
  option("--truth", call->truth, "FILE",
         "Print precision, recall and F1 against a table of id,cluster");
  add_named_options(*command, table::kReadOptions, call->reading);
  option("--threads", call->threads, "N", "By default, one for each core")
      ->check(CLI::Range(1, 1024));
  command->footer(
      "Examples:\n"
      "  reconciler match people.csv -o clusters.csv\n"
      "  reconciler match crm.csv shop.jsonl --one-per-source --format golden\n"
      "  reconciler match people.csv --never-differ dob:year --labels judged.csv --format report");
  command->callback([call] { run_match(*call); });
}

}  // namespace reconciler::cli
