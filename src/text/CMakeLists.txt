find_package(ICU REQUIRED COMPONENTS uc)
reconciler_module(text ROW 0 PRIVATE ICU::uc)
