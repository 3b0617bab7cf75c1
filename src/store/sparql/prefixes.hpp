#pragma once

#include <map>
#include <mutex>
#include <string>

namespace reconciler::store {

/// Shortens requests with prefixed names, since a proxy's time goes to parsing them.
///
/// mu-authorization keeps every list of prefixes that it has seen, and need not parse one again. So
/// all requests share one list, which only grows, and soon stops. Safe to share between threads.
class Prefixes {
 public:
  /// The same request, with prefixed names if that makes it shorter.
  std::string shorten(std::string_view request);

 private:
  /// Empty if the namespace has none yet.
  std::string_view prefix_for(std::string_view space);

  struct Namespace {
    size_t uses = 0;
    std::string prefix;
  };

  std::mutex mutex_;
  std::map<std::string, Namespace, std::less<>> namespaces_;
  size_t declared_ = 0;
  std::string declarations_;
};

}  // namespace reconciler::store
