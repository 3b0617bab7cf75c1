reconciler_module(golden ROW 3 USES base table text select match
  PRIVATE nlohmann_json::nlohmann_json)
