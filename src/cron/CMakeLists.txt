reconciler_module(cron ROW 1 USES base PRIVATE spdlog::spdlog)
