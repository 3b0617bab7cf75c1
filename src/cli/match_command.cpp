#include "commands.hpp"

namespace reconciler::cli {

void add_match_command(CLI::App& /*app*/) {}

}  // namespace reconciler::cli
