pkg_check_modules(serd REQUIRED IMPORTED_TARGET serd-0)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_package(simdjson REQUIRED)
reconciler_module(rdf ROW 1 USES base PRIVATE PkgConfig::serd PkgConfig::xxhash simdjson::simdjson)
