find_package(simdjson REQUIRED)
reconciler_module(table ROW 1 USES base PRIVATE simdjson::simdjson nlohmann_json::nlohmann_json)
