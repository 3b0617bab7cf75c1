#include <fmt/format.h>

#include "commands.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/service/table_dedupe.hpp"

namespace reconciler::cli {
namespace {

struct DedupeCall {
  std::string input;
  std::string output = "-";
  std::string config;
  std::map<std::string, std::string> options;
};

void run_dedupe(const DedupeCall& call) {
  dedupe::Options options = dedupe::parse_options(call.options);
  options.needs_ids = options.action != dedupe::Action::Remove;
  std::error_code missing;
  if (options.action == dedupe::Action::Report &&
      std::filesystem::equivalent(call.input, call.output, missing)) {
    throw Error(Fault::WrongCall, "The report would replace the table; give -o another file");
  }
  if (std::filesystem::equivalent(call.config, call.output, missing)) {
    throw Error(Fault::WrongCall, "The result would replace the settings; give -o another file");
  }
  const match::Settings matching =
      options.sought == dedupe::Sought::Fuzzy
          ? match::read_settings(config::Section::load(call.config).section("match"))
          : match::Settings();
  const InputFile input(call.input);
  const service::TableDedupe result(input, options, input.name(), matching);
  OutputFile output(call.output);
  const auto sink = [&](std::string_view bytes) { output.write(bytes); };
  if (options.action == dedupe::Action::Report) {
    result.write_report({}, sink);
    output.commit();
    return;
  }
  result.write_table(sink);
  output.commit();
  for (const std::string& warning : result.findings().warnings) {
    fmt::print(stderr, "Warning: {}\n", warning);
  }
  fmt::print(stderr, "{}\n", dedupe::summary(result.findings()));
}

}  // namespace

void add_dedupe_command(CLI::App& app) {
  const auto call = std::make_shared<DedupeCall>();
  CLI::App* command = app.add_subcommand("dedupe", "Flag, remove or report duplicate rows");
  command->add_option("FILE", call->input, "CSV, TSV, JSON or JSON Lines; - for standard input")
      ->required();
  command->add_option("-o,--output", call->output, "Where to write; by default standard output");
  for (const dedupe::OptionHelp& option : dedupe::option_help()) {
    const std::string name(option.name);
    const auto store = [call, name](const std::string& value) { call->options[name] = value; };
    command->add_option_function<std::string>("--" + name, store, std::string(option.help))
        ->type_name(std::string(option.value));
  }
  command->add_option("--config", call->config, "Settings, of which a fuzzy search reads [match]")
      ->type_name("FILE");
  command->footer(
      "Example:\n"
      "  reconciler dedupe members.csv --action remove --key name,email --fold case -o clean.csv");
  command->callback([call] { run_dedupe(*call); });
}

}  // namespace reconciler::cli
