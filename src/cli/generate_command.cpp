// The manual page and the shell's completion, both read off the commands as CLI11 holds them.
#include <fmt/format.h>

#include <cctype>
#include <functional>

#include "commands.hpp"

namespace reconciler::cli {
namespace {

using Words = std::vector<std::string>;

struct NamedCommand {
  std::string path;  ///< As it is typed: "reconciler token add".
  const CLI::App* app;
};

/// CLI11 holds a group of options as a command without a name.
bool is_group(const CLI::App* app) { return app->get_name().empty(); }

std::vector<const CLI::App*> commands_below(const CLI::App& app) {
  return app.get_subcommands(std::not_fn(is_group));
}

std::vector<const CLI::Option*> options_of(const CLI::App& app) {
  auto options = app.get_options();
  for (const CLI::App* group : app.get_subcommands(is_group)) {
    std::ranges::copy_if(group->get_options(), std::back_inserter(options),
                         [&](const CLI::Option* each) { return each != group->get_help_ptr(); });
  }
  return options;
}

/// The program, and each command before those below it.
std::vector<NamedCommand> commands_from(const CLI::App& app, const std::string& path) {
  std::vector<NamedCommand> all = {{path, &app}};
  for (const CLI::App* command : commands_below(app)) {
    std::ranges::move(commands_from(*command, path + " " + command->get_name()),
                      std::back_inserter(all));
  }
  return all;
}

Words flags_of(const CLI::Option& option) {
  Words flags;
  for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
  return flags;
}

/// "FILE" or "nq|ttl". CLI11 puts its checks behind the type, as in "TEXT:{nq,ttl}".
std::string value_name(const CLI::Option& option) {
  std::string type = option.get_type_name();
  const size_t choices = type.find(":{");
  if (choices != std::string::npos) {
    type = type.substr(choices + 2, type.find('}') - choices - 2);
    std::ranges::replace(type, ',', '|');
    return type;
  }
  // A colon before a list or in one is the option's own, as in "first|max:COLUMN".
  return type.find_first_of("|,") == std::string::npos ? type.substr(0, type.find(':')) : type;
}

Words choices_of(const CLI::Option& option) {
  Words choices = CLI::detail::split(value_name(option), '|');
  if (choices.size() < 2) return {};
  std::erase_if(choices, [](const std::string& choice) {
    return std::islower(static_cast<unsigned char>(choice.front())) == 0 ||
           choice.find(':') != std::string::npos;
  });
  return choices;
}

std::string as_roff(std::string_view text) {
  std::string roff = "\\&";  // So that no line starts as a request does.
  for (const char c : text) {
    switch (c) {
      case '\\':
        roff += "\\e";
        break;
      case '-':
        roff += "\\-";
        break;
      case '\'':
        roff += "\\(aq";
        break;
      case '|':
        roff += "|\\:";  // A long list of choices may break there.
        break;
      case '\n':
        roff += "\n\\&";
        break;
      default:
        roff += c;
    }
  }
  return roff;
}

void print_command(const NamedCommand& command, const CLI::App* parent) {
  fmt::print(".SS {}\n{}\n", as_roff(command.path), as_roff(command.app->get_description()));
  for (const CLI::Option* option : options_of(*command.app)) {
    if (option == command.app->get_help_ptr()) continue;
    const Words flags = flags_of(*option);
    const bool has_value = option->get_items_expected_max() > 0;
    fmt::print(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
               as_roff(fmt::format("{}", fmt::join(flags, ", "))),
               as_roff(flags.empty() ? option->get_name()
                       : has_value   ? value_name(*option)
                                     : ""),
               as_roff(option->get_description()));
  }
  // A command without examples of its own inherits its parent's.
  if (command.app->get_footer() != parent->get_footer())
    fmt::print(".PP\n.EX\n{}\n.EE\n", as_roff(command.app->get_footer()));
}

void print_manual_page(const CLI::App& app) {
  fmt::print(R"(.TH RECONCILER 1 "" "reconciler {}"
.nh
.ad l
.SH NAME
reconciler \- {}
.SH SYNOPSIS
.B reconciler
.I COMMAND
.RI [ OPTIONS ]
.br
.B reconciler
.RI [ COMMAND ]
.B \-\-help
.br
.B reconciler \-\-version
.SH COMMANDS
Brackets give an option's environment variable and its default.
)",
             RECONCILER_VERSION, app.get_description());
  for (const NamedCommand& command : commands_from(app, app.get_name())) {
    if (const CLI::App* parent = command.app->get_parent()) print_command(command, parent);
  }
  fmt::print(R"(.SH EXIT STATUS
0 on success, 2 for a wrong call or setting, and 1 for any other failure.
.SH SEE ALSO
The manual, which starts at
.IR /usr/share/doc/reconciler/README.md .
)");
}

void print_bash_completion(const CLI::App& app) {
  Words paths, values, offers;
  for (const auto& [path, command] : commands_from(app, app.get_name())) {
    Words flags, below;
    for (const CLI::App* each : commands_below(*command)) below.push_back(each->get_name());
    for (const CLI::Option* option : options_of(*command)) {
      for (const std::string& flag : flags_of(*option)) {
        flags.push_back(flag);
        if (option->get_items_expected_max() == 0) continue;
        values.push_back(fmt::format("    '{} {}') offers='{}' ;;\n", path, flag,
                                     fmt::join(choices_of(*option), " ")));
      }
    }
    paths.push_back(fmt::format("'{}'", path));
    offers.push_back(fmt::format("    '{}') offers='{}' flags='{}' ;;\n", path,
                                 fmt::join(below, " "), fmt::join(flags, " ")));
  }
  // Where nothing is offered, `-o default` completes the names of files.
  fmt::print(R"(_reconciler() {{
  local command=reconciler previous=$3 word offers flags
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$command $word" in {}) command+=" $word" ;; esac
  done
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD-2]}}
  case $command in
{}  esac
  [[ $2 == -* ]] && offers=$flags
  case "$command $previous" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$2")
}}
complete -o default -F _reconciler reconciler
)",
             fmt::join(paths, " | "), fmt::join(offers, ""), fmt::join(values, ""));
}

}  // namespace

void add_generate_command(CLI::App& app) {
  auto* generate = app.add_subcommand("generate", "Print the manual page, or bash's completion");
  generate->add_option("WHAT", "man or bash")->required()->check(CLI::IsMember({"man", "bash"}));
  generate->footer(
      "Examples:\n"
      "  reconciler generate man | man -l -\n"
      "  source <(reconciler generate bash)");
  generate->callback([&app, generate] {
    const bool is_manual = generate->get_option("WHAT")->as<std::string>() == "man";
    (is_manual ? print_manual_page : print_bash_completion)(app);
  });
}

}  // namespace reconciler::cli
