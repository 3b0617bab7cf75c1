#pragma once

#include <string>
#include <vector>

namespace reconciler::telemetry {

/// The names that LOG_LEVEL takes, from the most to the least talkative.
const std::vector<std::string>& log_levels();

/// Sends `spdlog::info` and its kin to standard error: as text, or as JSON Lines with `time`,
/// `level`, `message` and, where there is one, `call_id`. Call it before any thread starts.
void start_logging(const std::string& level = "info", bool json = false);

}  // namespace reconciler::telemetry
