#pragma once

#include <string>

namespace reconciler::telemetry {

/// The request that a thread works for, as the `mu-call-id` and `mu-session-id` headers name it.
struct Call {
  std::string id;
  std::string session;
  std::string actor;  ///< The caller's name; empty for an anonymous one. Never for a log.
  std::string trail;  ///< `mu-call-id-trail`: the ids of the calls that led to this one, as JSON.
  std::string note;   ///< Why the caller acts, for the history. Never for a log.
  /// It is about a person whom the caller may not know of, so open metrics must not show what it
  /// finds.
  bool is_discreet = false;
};

/// This thread's call. Its id, session and trail are empty, or printable ASCII that is safe in a
/// header.
Call current_call();

/// The same as `current_call().is_discreet`, without a copy.
bool is_call_discreet();

/// Makes `call` this thread's for as long as it lives; unsafe or overlong values are dropped.
class CallScope {
 public:
  explicit CallScope(Call call);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope();

 private:
  Call outer_;
};

/// `work`, made to run for this thread's call on whichever thread.
template <class Work>
auto for_this_call(Work work) {
  return [work, call = current_call()](auto... arguments) {
    const CallScope scope(call);
    return work(arguments...);
  };
}

}  // namespace reconciler::telemetry
