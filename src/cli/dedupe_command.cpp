#include <fmt/format.h>

#include "commands.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/service/table_dedupe.hpp"
#include "table_options.hpp"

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
  const table::Form form = result_form(call.output, options.action != dedupe::Action::Report);
  const match::Settings matching =
      options.sought == dedupe::Sought::Fuzzy
          ? match::read_settings(config::Section::load(call.config).section("match"))
          : match::Settings();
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
  command->footer(
      "Example:\n"
      "  reconciler dedupe members.csv --action remove --key name,email --fold case -o clean.csv");
  command->callback([call] { run_dedupe(*call); });
}

}  // namespace reconciler::cli
