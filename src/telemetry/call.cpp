#include "reconciler/telemetry/call.hpp"

#include <algorithm>
#include <utility>

namespace reconciler::telemetry {
namespace {

constexpr size_t kMaxHeaderValueBytes = 256;

thread_local Call this_threads_call;

std::string if_safe(std::string value) {
  const bool printable = std::ranges::all_of(value, [](char c) { return c > ' ' && c <= '~'; });
  // The delta notifier writes a missing session as JavaScript does.
  if (!printable || value.size() > kMaxHeaderValueBytes || value == "undefined") value.clear();
  return value;
}

}  // namespace

Call current_call() { return this_threads_call; }

CallScope::CallScope(Call call) {
  call.id = if_safe(std::move(call.id));
  call.session = if_safe(std::move(call.session));
  outer_ = std::exchange(this_threads_call, std::move(call));
}

CallScope::~CallScope() { this_threads_call = std::move(outer_); }

}  // namespace reconciler::telemetry
