#include "commands.hpp"
#include "reconciler/base/error.hpp"

int main(int argc, char** argv) {
  using namespace reconciler;
  try {
    CLI::App app("Finds records of the same person and merges them without losing anything.");
    app.require_subcommand(1);
    cli::add_serve_commands(app);
    cli::add_merge_commands(app);
    cli::add_dedupe_command(app);
    cli::add_match_command(app);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : 2;
    }
    return 0;
  } catch (const Error& error) {
    fmt::print(stderr, "reconciler: {}\n", error.what());
    return error.fault() == Fault::WrongCall ? 2 : 1;
  }
}
