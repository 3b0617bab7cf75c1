#include "commands.hpp"

namespace reconciler::cli {

void add_dedupe_command(CLI::App& /*app*/) {}

}  // namespace reconciler::cli
