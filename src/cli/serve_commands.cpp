#include "commands.hpp"

namespace reconciler::cli {

void add_serve_commands(CLI::App& /*app*/) {}

}  // namespace reconciler::cli
