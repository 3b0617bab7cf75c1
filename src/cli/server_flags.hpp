#pragma once

#include <CLI/CLI.hpp>

#include "reconciler/http/options.hpp"

namespace reconciler::cli {

/// The flags that say which server is meant, for `serve` and `token`.
struct ServerFlags {
  void add_to(CLI::App& command) {
    command.add_option("--data", data, "The data folder [RECONCILER_DATA, ./data]")
        ->type_name("DIR");
    command.add_option("--config", config, "The settings file [RECONCILER_CONFIG]")
        ->type_name("FILE");
  }

  http::ServerOptions options(const config::Section& settings) const {
    auto options = http::ServerOptions::read(settings.section("server"));
    if (!data.empty()) options.data = data;
    return options;
  }

  std::string data;
  std::string config;
};

}  // namespace reconciler::cli
