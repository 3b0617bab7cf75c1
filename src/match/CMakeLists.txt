pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
reconciler_module(match ROW 2 USES base config table text select
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::XXHASH)
target_include_directories(reconciler_match PRIVATE .)
