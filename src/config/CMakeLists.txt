find_package(tomlplusplus REQUIRED)
reconciler_module(config ROW 1 USES base PRIVATE tomlplusplus::tomlplusplus)
