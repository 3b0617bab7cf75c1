#include "reconciler/telemetry/log.hpp"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reconciler/base/error.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::telemetry {
namespace {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// All of a line that follows the time.
class LineBody : public spdlog::custom_flag_formatter {
 public:
  explicit LineBody(bool json) : json_(json) {}

  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    const auto& level = log_levels()[std::max(0, entry.level - spdlog::level::debug)];
    const std::string_view message(entry.payload.data(), entry.payload.size());
    const auto& call = current_call().id;
    if (!json_) return line.append(fmt::format("{:5} {}", level, message));
    line.append(fmt::format(R"("level":"{}","message":{})", level, json_string(message)));
    if (!call.empty()) line.append(R"(,"call_id":)" + json_string(call));
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<LineBody>(json_);
  }

 private:
  bool json_;
};

}  // namespace

const std::vector<std::string>& log_levels() {
  static const std::vector<std::string> levels = {"debug", "info", "warn", "error", "fatal"};
  return levels;
}

void start_logging(const std::string& level, bool json) {
  const auto found = std::ranges::find(log_levels(), level);
  if (found == log_levels().end()) throw Error(Fault::WrongCall, "Unknown log level '{}'", level);

  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<LineBody>('*', json).set_pattern(json ? R"({"time":"%Y-%m-%dT%T.%eZ",%*})"
                                                            : "%Y-%m-%dT%T.%eZ %*");
  auto logger =
      std::make_shared<spdlog::logger>("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_formatter(std::move(formatter));
  logger->set_level(static_cast<spdlog::level::level_enum>(spdlog::level::debug +
                                                           (found - log_levels().begin())));
  spdlog::set_default_logger(std::move(logger));
}

}  // namespace reconciler::telemetry
