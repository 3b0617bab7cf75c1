find_package(ICU REQUIRED COMPONENTS uc)
reconciler_module(text ROW 1 USES base PRIVATE ICU::uc)
