#include "settings.hpp"

#include "reconciler/http/options.hpp"
#include "reconciler/telemetry/log.hpp"

namespace reconciler::cli {

config::Section open_settings(const std::string& config_flag) {
  auto settings = config::Section::load(config_flag);
  const auto log = settings.section("log");
  const auto level = log.choice({"level", "LOG_LEVEL"}, telemetry::log_levels());
  const auto format = log.choice("format", {"text", "json"});
  log.reject_unread();
  telemetry::start_logging(level.value_or("info"), format == "json");
  return settings;
}

std::filesystem::path data_path(const config::Section& settings, const std::string& data_flag) {
  if (!data_flag.empty()) return data_flag;
  return http::ServerOptions::read(settings.section("server")).data;
}

}  // namespace reconciler::cli
