#include "commands.hpp"

namespace reconciler::cli {

void add_merge_commands(CLI::App& /*app*/) {}

}  // namespace reconciler::cli
