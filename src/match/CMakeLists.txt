pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
find_package(ICU REQUIRED COMPONENTS uc i18n)
reconciler_module(match ROW 2 USES base config table text select
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::XXHASH ICU::uc ICU::i18n)
target_include_directories(reconciler_match PRIVATE .)
