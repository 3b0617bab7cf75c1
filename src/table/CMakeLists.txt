find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(workbooks REQUIRED IMPORTED_TARGET libzip xlsxwriter)
reconciler_module(table ROW 1 USES base text
  PRIVATE ICU::i18n ICU::uc nlohmann_json::nlohmann_json PkgConfig::workbooks pugixml::pugixml
          simdjson::simdjson ZLIB::ZLIB)
