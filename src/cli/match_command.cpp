#include <fmt/ranges.h>

#include "commands.hpp"
#include "match_input.hpp"
#include "progress.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/golden/formats.hpp"
#include "reconciler/match/accuracy.hpp"
#include "table_options.hpp"

namespace reconciler::cli {
namespace {

struct MatchCall {
  std::vector<std::string> inputs;
  std::string output = "-";
  std::string format = "clusters";
  std::string config, id, nicknames, model, save_model, truth;
  std::map<std::string, std::string> reading;
  std::vector<std::string> roles, explain;
  bool one_per_source = false;
  bool trace = false;
  size_t threads = core_count();
};

match::Settings match_settings(const MatchCall& call) {
  match::Settings settings =
      match::read_settings(config::Section::load(call.config).section("match"));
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
  return settings;
}

/// A misspelt column or source would otherwise change the result without a word.
void check_match_names(const match::Settings& settings, const match::Records& records) {
  if (records.size() == 0) return;
  for (const auto& [column, role] : settings.roles) records.require(column);
  for (const auto& [column, selector] : settings.master.selectors) records.require(column);
  if (!settings.master.recency_column.empty()) records.require(settings.master.recency_column);
  if (const auto& rule = settings.distance_rule) {
    for (const auto& [column, weight] : rule->weights) records.require(column);
    if (!rule->discriminator.empty()) records.require(rule->discriminator);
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
  return model;
}

match::Matching find_matches(const MatchCall& call, const match::Settings& settings,
                             const match::Records& records) {
  std::optional<ProgressBar> bar;
  std::string shown;
  const auto progress = [&](std::string_view stage, double done) {
    if (stage != shown) bar.emplace(shown = stage);
    bar->update(static_cast<size_t>(done * 1000), 1000);
  };
  const match::Run run{.progress = progress, .threads = call.threads};
  if (call.model.empty()) return match::match(records, settings, run);
  const match::Model model = load_match_model(call.model, records);
  return {model, match::cluster(records, model, settings, run)};
}

void write_matches(const MatchCall& call, const MatchInput& input, const golden::Names& names,
                   const match::Settings& settings, const match::Matching& matching,
                   const table::Sink& sink) {
  const auto& [model, clustering] = matching;
  const match::Records& records = input.records();
  if (!call.explain.empty()) {
    const uint32_t first = names.find(call.explain[0]), second = names.find(call.explain[1]);
    return golden::write_explanation(match::Comparer(records, model).explain(first, second),
                                     model.is_distance_rule(),
                                     clustering.cluster[first] == clustering.cluster[second], sink);
  }
  if (call.format == "clusters") {
    if (input.tables().size() > 1) return golden::write_joined_clusters(records, clustering, sink);
    return golden::write_clusters(input.tables()[0], records, clustering, sink);
  }
  if (call.format == "doubtful") return golden::write_doubtful(names, clustering, sink);
  const golden::MasterBuilder masters(records, settings.master, model.id_columns());
  if (call.format == "golden") return golden::write_golden(names, clustering, masters, sink);
  golden::write_documents(names, clustering, masters, call.trace, sink);
}

void report_matches(const match::Matching& matching, const std::vector<uint32_t>& truth) {
  const auto& [model, clustering] = matching;
  std::vector<std::string> roles;
  for (const auto& [column, role] : model.roles())
    roles.push_back(fmt::format("{}={}", column, name_of(role)));
  fmt::print(stderr, "Roles: {}\n", fmt::join(roles, ", "));
  fmt::print(stderr, "Records: {}, entities: {}, doubtful pairs: {}\n", clustering.cluster.size(),
             clustering.cluster_count, clustering.doubtful.size());
  if (truth.empty()) return;
  const auto [precision, recall, f1] = match::measure_accuracy(truth, clustering.cluster);
  fmt::print(stderr, "Precision {:.4f}, recall {:.4f}, F1 {:.4f}\n", precision, recall, f1);
}

bool keeps_rows(const MatchCall& call) {
  return call.format == "clusters" && call.explain.empty() && call.inputs.size() == 1;
}

/// Only one file's clusters hold all that it held, so only they may take its place.
void refuse_replacing_match_input(const MatchCall& call) {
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
  for (const std::string& other : {call.truth, call.config, call.nicknames}) {
    refuse(other, call.output, "-o");
    refuse(other, call.save_model, "--save-model");
  }
  refuse(call.model, call.output, "-o");
}

void run_match(const MatchCall& call) {
  const match::Settings settings = match_settings(call);
  refuse_replacing_match_input(call);
  const table::Form form =
      result_form(call.output, call.explain.empty() && call.format != "documents");
  const MatchInput input(call.inputs, table::parse_read_options(call.reading));
  const table::Reader& first = input.tables()[0].reader();
  table::refuse_replacing_part(first.origin(), call.inputs[0], call.output);
  check_match_names(settings, input.records());
  OutputFile output(call.output);
  const match::Matching matching = find_matches(call, settings, input.records());
  const golden::Names names(input.records(), matching.model.id_columns());
  const auto truth = call.truth.empty() ? std::vector<uint32_t>() : read_truth(call.truth, names);
  const auto write = [&](const table::Sink& text) {
    write_matches(call, input, names, settings, matching, text);
  };
  const auto sink = [&](std::string_view bytes) { output.write(bytes); };
  keeps_rows(call) ? table::write_back(first, form, write, sink)
                   : table::write_made(form, write, sink);
  if (!call.save_model.empty()) {
    OutputFile saved(call.save_model);
    saved.write(matching.model.save());
    saved.commit();
  }
  output.commit();
  report_matches(matching, truth);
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
                        "entity, or the pairs to review")
                     ->check(CLI::IsMember({"clusters", "golden", "documents", "doubtful"}));
  command->add_flag("--trace", call->trace, "In documents, name the sources of each value");
  option("--explain", call->explain, "ID,ID", "Compare two records field by field instead")
      ->expected(2)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->excludes(format);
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
      "  reconciler match crm.csv shop.jsonl --one-per-source --format golden");
  command->callback([call] { run_match(*call); });
}

}  // namespace reconciler::cli
