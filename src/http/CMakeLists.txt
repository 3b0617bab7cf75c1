reconciler_module(http ROW 5 USES base config telemetry service PUBLIC nlohmann_json::nlohmann_json)
