find_package(CURL REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
reconciler_module(store ROW 3 USES base config merge rdf sqlite telemetry
  PRIVATE CURL::libcurl pugixml::pugixml simdjson::simdjson spdlog::spdlog)
