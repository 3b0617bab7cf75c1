#include <csignal>

#include "commands.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/telemetry/log.hpp"

int main(int argc, char** argv) {
  using namespace reconciler;
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  try {
    telemetry::start_logging();
    CLI::App app("Finds records of the same person and merges them without losing anything.",
                 "reconciler");
    app.set_version_flag("--version", "reconciler " RECONCILER_VERSION);
    app.footer("Each command's --help has an example, as in:\n  reconciler serve --help");
    app.require_subcommand(0, 1);  // With none required, a mistyped command is named as such.
    cli::add_serve_commands(app);
    cli::add_token_command(app);
    cli::add_folder_commands(app);
    cli::add_merge_commands(app);
    cli::add_dedupe_command(app);
    cli::add_match_command(app);
    cli::add_generate_command(app);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : 2;
    }
    if (!app.get_subcommands().empty()) return 0;
    fmt::print(stderr, "{}", app.help());
    return 2;
  } catch (const Error& error) {
    fmt::print(stderr, "reconciler: {}\n", error.what());
    return error.fault() == Fault::WrongCall ? 2 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "reconciler: {}\n", error.what());
    return 1;
  }
}
