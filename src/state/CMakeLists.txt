reconciler_module(state ROW 3 USES base merge rdf sqlite PRIVATE nlohmann_json::nlohmann_json)
