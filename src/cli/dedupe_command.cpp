#include <fmt/format.h>

#include "commands.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/service/tables/table_dedupe.hpp"
#include "table_options.hpp"

namespace reconciler::cli {
namespace {

struct DedupeCall {
  std::string input;
  std::string output = "-";
  std::string config;
  std::string labels;
  std::map<std::string, std::string> options;
};

service::MatchSettings fuzzy_settings(const DedupeCall& call, const dedupe::Options& options) {
  if (options.sought != dedupe::Sought::Fuzzy) {
    if (!call.labels.empty()) throw Error(Fault::WrongCall, "--labels needs --duplicates fuzzy");
    return {};
  }
  auto settings = service::MatchSettings::read(config::Section::load(call.config));
  if (!call.labels.empty()) settings.labels = call.labels;
  return settings;
}

void run_dedupe(const DedupeCall& call) {
  dedupe::Options options = dedupe::parse_options(call.options);
  options.needs_ids = options.action != dedupe::Action::Remove;
  const service::MatchSettings matching = fuzzy_settings(call, options);
  const auto refuse_replacing = [&](const std::filesystem::path& read, const char* what) {
    std::error_code missing;
    if (!std::filesystem::equivalent(read, call.output, missing)) return;
    throw Error(Fault::WrongCall, "The {}; give -o another file", what);
  };
  if (options.action == dedupe::Action::Report)
    refuse_replacing(call.input, "report would replace the table");
  if (options.action == dedupe::Action::Extract)
    refuse_replacing(call.input, "groups would replace the table");
  refuse_replacing(call.config, "result would replace the settings");
  refuse_replacing(matching.labels, "result would replace the labels");
  const table::Form form = result_form(call.output, options.action != dedupe::Action::Report);
  const InputFile input(call.input);
  const service::TableDedupe result(input, options, input.name(), matching);
  table::refuse_replacing_part(result.reader().origin(), call.input, call.output);
  OutputFile output(call.output);
  const auto sink = [&](std::string_view bytes) { output.write(bytes); };
  if (options.action == dedupe::Action::Report) {
    table::write_made(
        form, [&](const table::Sink& text) { result.write_report({}, text); }, sink);
    output.commit();
    return;
  }
  result.write_table(form, sink);
  output.commit();
  tell_origin(result.reader());
  for (const std::string& warning : result.findings().warnings) {
    fmt::print(stderr, "Warning: {}\n", warning);
  }
  fmt::print(stderr, "{}\n", dedupe::summary(result.findings()));
}

}  // namespace

void add_dedupe_command(CLI::App& app) {
  const auto call = std::make_shared<DedupeCall>();
  CLI::App* command = app.add_subcommand("dedupe", "Flag, remove or report duplicate rows");
  command
      ->add_option("FILE", call->input, "A table as text, .xlsx, gzip or zip; - for standard input")
      ->required();
  command->add_option("-o,--output", call->output, "Where to write; by default standard output");
  add_named_options(*command, dedupe::option_help(), call->options);
  add_named_options(*command, table::kReadOptions, call->options);
  command->add_option("--config", call->config, "Settings, of which a fuzzy search reads [match]")
      ->type_name("FILE");
  command
      ->add_option("--labels", call->labels,
                   "Fuzzy: pairs to obey and learn from, as first,second,same")
      ->type_name("FILE");
  command->footer(
      "Example:\n"
      "  reconciler dedupe members.csv --action remove --key name,email --fold case -o clean.csv");
  command->callback([call] { run_dedupe(*call); });
}

}  // namespace reconciler::cli
