pkg_check_modules(serd REQUIRED IMPORTED_TARGET serd-0)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
reconciler_module(rdf ROW 1 USES base PRIVATE PkgConfig::serd PkgConfig::xxhash)
