#include "model/pair_sample.hpp"

#include <algorithm>
#include <cmath>

#include "blocking/candidates.hpp"
#include "model/constants.hpp"
#include "model/observer.hpp"

namespace reconciler::match {
namespace {

// These bound the work.
constexpr size_t kLeastSampled = 40'000, kDrawnPairs = 50'000;
/// What all rules together may bring, counting a pair for each rule that finds it.
constexpr size_t kSampledPairs = 700'000, kPairsOfWholeFile = 4'000'000;
/// With more fields there are fewer pairs, for the same work.
constexpr size_t kUsualFields = 12;

/// Neighbours in the order are as good as drawn at random, and stay so when a row is added.
void draw_others(PairSample& sample, std::span<const RowPair> candidates) {
  const size_t count = sample.records, before = sample.pairs.size();
  const size_t reach = std::min(kDrawnPairs / (count + 1) + 1, count / 2);
  for (uint32_t first = 0; first < count; ++first) {
    for (size_t step = 1; step <= reach; ++step) {
      const RowPair pair =
          std::minmax<uint32_t>({first, static_cast<uint32_t>((first + step) % count)});
      if (!std::ranges::binary_search(candidates, pair))
        sample.pairs.push_back({pair.first, pair.second, 0});
    }
  }
  const double others = pairs_among(count) - static_cast<double>(candidates.size());
  sample.weights.resize(sample.pairs.size(),
                        static_cast<float>(others / static_cast<double>(std::max<size_t>(
                                                        1, sample.pairs.size() - before))));
}

}  // namespace

size_t records_to_sample(size_t count) {
  // Both records of a match must be drawn, so the sample grows with the root of the file's size.
  return std::min(count, std::max(kLeastSampled, static_cast<size_t>(40 * std::sqrt(count))));
}

PairSample sample_pairs(const Parameters& parameters, const Encoded& records, size_t count,
                        std::span<const KeyRule> rules, const Run& run, const Workers& workers) {
  const Candidates candidates(
      records, parameters.fields, count, rules,
      {.pairs = std::max(kSampledPairs, kPairsOfWholeFile * count / (records.size() + 1)) *
                kUsualFields / std::max(kUsualFields, records.field_count()) / (rules.size() + 1)},
      workers);
  std::vector<std::vector<RowPair>> batches(candidates.batch_count());
  workers.each("sampling", batches.size(), [&](size_t i) { batches[i] = candidates.batch(i); });
  const std::vector<RowPair> found = joined(batches);

  std::vector<RowPair> labelled;
  std::vector<JudgedPair> labels;
  for (const auto* decisions : {&run.together, &run.apart}) {
    for (const auto& [a, b] : *decisions) {
      labelled.push_back(std::minmax({records.record_of(a), records.record_of(b)}));
      labels.push_back({labelled.back().first, labelled.back().second,
                        decisions == &run.together ? 1.0F : 0.0F});
    }
  }
  std::ranges::sort(labelled);

  PairSample sample{.fields = parameters.fields.size(), .labels = labels.size(), .records = count};
  for (const RowPair& pair : found) {
    if (!std::ranges::binary_search(labelled, pair))
      sample.pairs.push_back({pair.first, pair.second, 0});
  }
  sample.candidates = sample.pairs.size();
  sample.weights.resize(sample.pairs.size(), 1);
  sample.pairs.insert(sample.pairs.end(), labels.begin(), labels.end());
  sample.weights.resize(sample.pairs.size(), kWeightOfLabel);
  draw_others(sample, found);

  const Observer observer(parameters, records);
  sample.observations.resize(sample.pairs.size() * sample.fields);
  workers.in_chunks("sampling", sample.pairs.size(), [&](size_t, size_t begin, size_t end) {
    std::vector<RowPair> pairs;
    for (size_t i = begin; i < end; ++i)
      pairs.emplace_back(sample.pairs[i].first, sample.pairs[i].second);
    observer.observe(pairs, sample.observations.data() + begin * sample.fields);
  });
  return sample;
}

}  // namespace reconciler::match
