#include "reconciler/telemetry/call.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace reconciler::telemetry {
namespace {

constexpr size_t kMaxHeaderValueBytes = 256;
constexpr size_t kMaxTrailBytes = 2048;

thread_local Call this_threads_call;

std::string if_safe(std::string value) {
  const bool printable = std::ranges::all_of(value, [](char c) { return c > ' ' && c <= '~'; });
  // The delta notifier writes a missing session as JavaScript does.
  if (!printable || value.size() > kMaxHeaderValueBytes || value == "undefined") value.clear();
  return value;
}

/// mu-authorization fails on anything but a JSON list, and only after it has written.
std::string if_a_trail(const std::string& text) {
  if (text.empty() || text.size() > kMaxTrailBytes) return {};
  const auto trail = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  const auto is_id = [](const nlohmann::json& id) { return id.is_string() || id.is_null(); };
  return trail.is_array() && std::all_of(trail.begin(), trail.end(), is_id)
             ? trail.dump(-1, ' ', /*ensure_ascii=*/true)
             : "";
}

}  // namespace

Call current_call() { return this_threads_call; }

bool is_call_discreet() { return this_threads_call.is_discreet; }

CallScope::CallScope(Call call) {
  call.id = if_safe(std::move(call.id));
  call.session = if_safe(std::move(call.session));
  call.trail = if_a_trail(call.trail);
  outer_ = std::exchange(this_threads_call, std::move(call));
}

CallScope::~CallScope() { this_threads_call = std::move(outer_); }

}  // namespace reconciler::telemetry
