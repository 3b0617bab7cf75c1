pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
reconciler_module(dedupe ROW 2 USES base table text PRIVATE PkgConfig::XXHASH)
