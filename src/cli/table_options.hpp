#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <span>
#include <string>

#include "reconciler/table/form.hpp"

/// What the commands that read tables share.
namespace reconciler::cli {

/// Each value goes into `given` under its option's name.
void add_named_options(CLI::App& command, std::span<const table::OptionHelp> options,
                       std::map<std::string, std::string>& given);

/// The form that the name of `output` asks for. Throws `WrongCall` for a workbook of no table.
table::Form result_form(const std::string& output, bool is_table);

/// Says on standard error what was read, unless it was plain UTF-8.
void tell_origin(const table::Reader& reader);

}  // namespace reconciler::cli
