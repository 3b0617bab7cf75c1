#pragma once

#include <chrono>
#include <map>
#include <string>

namespace prometheus {
class Counter;
class Gauge;
class Histogram;
}  // namespace prometheus

/// Metrics are cheap handles, safe to share between threads, to series that last as long as the
/// process: the same name and labels give the same series. Labels never hold a caller's data.
namespace reconciler::telemetry {

using Labels = std::map<std::string, std::string>;

class Counter {
 public:
  Counter(const std::string& name, const std::string& help, const Labels& labels = {});
  void add(double amount = 1) const;

 private:
  prometheus::Counter* series_;
};

class Gauge {
 public:
  Gauge(const std::string& name, const std::string& help, const Labels& labels = {});
  void set(double value) const;
  void add(double amount) const;

 private:
  prometheus::Gauge* series_;
};

/// A histogram of durations in seconds, from a millisecond to a minute.
class Latency {
 public:
  Latency(const std::string& name, const std::string& help, const Labels& labels = {});
  void observe_since(std::chrono::steady_clock::time_point start) const;

 private:
  prometheus::Histogram* series_;
};

/// Every series in Prometheus's text format.
std::string metrics_text();

}  // namespace reconciler::telemetry
