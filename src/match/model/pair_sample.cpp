#include "model/pair_sample.hpp"

#include <algorithm>
#include <cmath>

#include "blocking/candidates.hpp"

namespace reconciler::match {
namespace {

constexpr size_t kAllPairsUpTo = 600;
constexpr size_t kWholeFileUpTo = 60'000;
constexpr size_t kDrawnPairs = 50'000;
/// What all rules together may bring, counting a pair for each rule that finds it.
constexpr size_t kPairsOfSmallFile = 4'000'000, kPairsOfSample = 700'000;

void add_candidates_and_draws(PairSample& sample, const Encoded& records,
                              std::span<const uint32_t> members, std::span<const KeyRule> rules,
                              const Workers& workers) {
  const size_t budget = members.size() == records.size() ? kPairsOfSmallFile : kPairsOfSample;
  const Candidates candidates(records, members, rules, {.pairs = budget / (rules.size() + 1)},
                              workers);
  std::vector<std::vector<RowPair>> batches(candidates.batch_count());
  workers.each("sampling", batches.size(), [&](size_t i) { batches[i] = candidates.batch(i); });
  const std::vector<RowPair> found = joined(batches);
  sample.pairs.reserve(found.size() + kDrawnPairs);
  for (const auto& [first, second] : found) sample.pairs.push_back({first, second, 0});
  sample.candidates = sample.pairs.size();
  for (uint64_t draw = 0; draw < kDrawnPairs; ++draw) {
    const auto [first, second] = std::minmax(members[mix(2 * draw) % members.size()],
                                             members[mix(2 * draw + 1) % members.size()]);
    if (first != second && !std::ranges::binary_search(found, RowPair(first, second))) {
      sample.pairs.push_back({first, second, 0});
    }
  }
  const size_t drawn = std::max<size_t>(1, sample.pairs.size() - sample.candidates);
  sample.drawn_weight =
      (sample.all_pairs - static_cast<double>(sample.candidates)) / static_cast<double>(drawn);
}

}  // namespace

std::vector<uint32_t> sample_records(size_t count) {
  // Both records of a match must be drawn, so the sample grows with the root of the file's size.
  const auto wanted = count <= kWholeFileUpTo
                          ? count
                          : static_cast<size_t>(40 * std::sqrt(std::max<size_t>(count, 1'000'000)));
  std::vector<uint32_t> sample;
  for (uint32_t record = 0; record < count; ++record) {
    if (mix(~uint64_t{record}) % count < wanted) sample.push_back(record);
  }
  return sample;
}

PairSample sample_pairs(const Parameters& parameters, const Encoded& records,
                        std::span<const uint32_t> members, std::span<const KeyRule> rules,
                        const Workers& workers) {
  const auto count = static_cast<double>(members.size());
  PairSample sample{.fields = parameters.fields.size(), .all_pairs = count * (count - 1) / 2};
  if (members.size() > kAllPairsUpTo) {
    add_candidates_and_draws(sample, records, members, rules, workers);
  } else {
    for (size_t i = 0; i < members.size(); ++i) {
      for (size_t j = 0; j < i; ++j) sample.pairs.push_back({members[j], members[i], 0});
    }
    sample.candidates = sample.pairs.size();
  }

  const Scorer scorer(parameters, records);
  sample.observations.resize(sample.pairs.size() * sample.fields);
  workers.in_chunks("sampling", sample.pairs.size(), [&](size_t, size_t begin, size_t end) {
    std::vector<RowPair> pairs;
    for (size_t i = begin; i < end; ++i)
      pairs.emplace_back(sample.pairs[i].first, sample.pairs[i].second);
    scorer.observe(pairs, sample.observations.data() + begin * sample.fields);
  });
  return sample;
}

}  // namespace reconciler::match
