#pragma once

#include <CLI/CLI.hpp>

namespace reconciler::cli {

// Each adds subcommands whose callbacks do the work and throw `Error` on failure.
void add_serve_commands(CLI::App& app);
void add_token_command(CLI::App& app);
void add_folder_commands(CLI::App& app);
void add_merge_commands(CLI::App& app);
void add_dedupe_command(CLI::App& app);
void add_match_command(CLI::App& app);
void add_generate_command(CLI::App& app);

}  // namespace reconciler::cli
