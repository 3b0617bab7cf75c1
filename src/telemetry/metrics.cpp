#include "reconciler/telemetry/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "reconciler/telemetry/call.hpp"

namespace reconciler::telemetry {
namespace {

prometheus::Registry& all_series() {
  static prometheus::Registry registry;
  return registry;
}

template <class Builder>
auto& family(Builder builder, const std::string& name, const std::string& help) {
  return builder.Name(name).Help(help).Register(all_series());
}

}  // namespace

Counter::Counter(const std::string& name, const std::string& help, const Labels& labels)
    : series_(&family(prometheus::BuildCounter(), name, help).Add(labels)) {}

void Counter::add(double amount) const { series_->Increment(amount); }

Gauge::Gauge(const std::string& name, const std::string& help, const Labels& labels)
    : series_(&family(prometheus::BuildGauge(), name, help).Add(labels)) {}

void Gauge::set(double value) const { series_->Set(value); }

void Gauge::add(double amount) const { series_->Increment(amount); }

Latency::Latency(const std::string& name, const std::string& help, const Labels& labels)
    : series_(&family(prometheus::BuildHistogram(), name, help)
                   .Add(labels, prometheus::Histogram::BucketBoundaries{0.001, 0.005, 0.025, 0.1,
                                                                        0.5, 2.5, 10, 60})) {}

void Latency::observe_since(std::chrono::steady_clock::time_point start) const {
  if (is_call_discreet()) return;
  series_->Observe(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

std::string metrics_text() {
  return prometheus::TextSerializer().Serialize(all_series().Collect());
}

}  // namespace reconciler::telemetry
