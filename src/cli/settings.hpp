#pragma once

#include <filesystem>
#include <string>

#include "reconciler/config/section.hpp"

namespace reconciler::cli {

/// The settings of `--config`, which may be empty, and the environment. Also applies `[log]`.
config::Section open_settings(const std::string& config_flag);

/// The data folder: `--data`, which may be empty, else the settings'.
std::filesystem::path data_path(const config::Section& settings, const std::string& data_flag);

}  // namespace reconciler::cli
