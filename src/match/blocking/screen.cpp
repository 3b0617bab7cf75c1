#include "blocking/screen.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace reconciler::match {
namespace {

/// The log odds of a link below which a pair is dropped.
constexpr float kWorthComparing = -5.3;

}  // namespace

Screen::Screen(const Encoded& records, std::span<const Example> examples, const Workers& workers)
    : sketches_(std::make_unique_for_overwrite<Sketch[]>(records.size() * records.field_count())),
      weights_(records.field_count()) {
  std::vector<std::vector<Sketch>> of_value(records.field_count());
  workers.each("sketching", of_value.size(), [&](size_t field) {
    of_value[field].resize(records.values(field).size());
    std::ranges::transform(records.values(field), of_value[field].begin(), sketch_of);
  });
  workers.in_chunks("sketching", records.size(), [&](size_t, size_t begin, size_t end) {
    for (size_t field = 0; field < of_value.size(); ++field) {
      for (size_t record = begin; record < end; ++record)
        sketches_[record * of_value.size() + field] = of_value[field][records.cells(record)[field]];
    }
  });
  fit(examples);
}

Screen::Sketch Screen::sketch_of(const Value& value) {
  if (value.hash == 0) return {};
  const auto top_byte = [](uint64_t hash) { return static_cast<uint8_t>(hash >> 56); };
  const std::string_view text = value.text();
  const size_t part = std::min<size_t>(text.size(), 4);
  return {top_byte(hash_of(text.substr(0, part))),
          top_byte(hash_of(text.substr(text.size() - part))), top_byte(value.hash),
          static_cast<uint8_t>(std::min<size_t>(std::bit_width(value.count) / 2 + 1, kCommonest))};
}

inline size_t Screen::pattern(RowPair pair, size_t field) const {
  const Sketch a = sketches(pair.first)[field], b = sketches(pair.second)[field];
  return std::min(a.commonness, b.commonness) * 8 + (a.whole == b.whole) * 4 +
         (a.head == b.head) * 2 + (a.tail == b.tail);
}

inline float Screen::log_odds(RowPair pair) const {
  float sum = 0;
  for (size_t field = 0; field < weights_.size(); ++field)
    sum += weights_[field][pattern(pair, field)];
  return sum;
}

/// Gradient descent. Stopping early keeps the weights modest, and so the screen lenient.
void Screen::fit(std::span<const Example> examples) {
  for (const float step : {0.3F, 0.075F}) {
    for (const auto& [pair, is_link] : examples) {
      const float error = static_cast<float>(is_link) - 1 / (1 + std::exp(-log_odds(pair)));
      for (size_t field = 0; field < weights_.size(); ++field)
        weights_[field][pattern(pair, field)] += step * error;
    }
  }
}

void Screen::sift(std::vector<RowPair>& pairs) const {
  constexpr size_t kAhead = 24;
  size_t kept = 0;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const Sketch* coming = sketches(pairs[std::min(i + kAhead, pairs.size() - 1)].second);
    prefetch(coming);
    prefetch(coming + weights_.size() - 1);
    pairs[kept] = pairs[i];
    kept += log_odds(pairs[i]) > kWorthComparing;
  }
  pairs.resize(kept);
}

}  // namespace reconciler::match
