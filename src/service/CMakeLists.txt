find_package(simdjson REQUIRED)
reconciler_module(service ROW 4
  USES base config cron telemetry mail rdf table text select sqlite merge match dedupe golden store state
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE simdjson::simdjson spdlog::spdlog)
