pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)
reconciler_module(telemetry ROW 1 USES base
  PUBLIC spdlog::spdlog
  PRIVATE PkgConfig::prometheus nlohmann_json::nlohmann_json)
