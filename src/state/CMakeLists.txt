find_package(OpenSSL REQUIRED)
reconciler_module(state ROW 3 USES base merge rdf sqlite telemetry
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto)
