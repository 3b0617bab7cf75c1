#include "model/exclusion.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "blocking/candidates.hpp"
#include "model/constants.hpp"

namespace reconciler::match {
namespace {

std::map<uint32_t, double> sizes_of_sources(const PairSample& sample, const Encoded& records) {
  std::map<uint32_t, double> sizes;
  for (uint32_t record = 0; record < sample.records; ++record) ++sizes[records.source(record)];
  return sizes;
}

}  // namespace

double across_for_within(const PairSample& sample, const Encoded& records) {
  double within = 0;
  for (const auto& [source, size] : sizes_of_sources(sample, records))
    within += size * (size - 1) / 2;
  return (pairs_among(sample.records) - within) / std::max(within, 1.0);
}

/// Belief propagation over a matching.
void let_partners_compete(const PairSample& sample, const Encoded& records,
                          std::span<const uint32_t> pairs, std::span<double> odds) {
  constexpr int kSweeps = 10;
  constexpr double kMostOdds = 1e12;  // Beyond it, a sum would lose its smaller terms.
  /// One end of a pair: a record's seat for the other's source, and the odds with which it is
  /// claimed.
  struct End {
    uint32_t seat;
    double claim = 0;
  };
  HashCounts seats;
  std::vector<double> claims(1);
  const auto seat_of = [&](uint32_t record, uint32_t other) {
    uint32_t& seat = seats[mix(packed(record, records.source(other))) | 1];
    if (seat == 0) {
      seat = claims.size();
      claims.push_back(0);
    }
    return seat;
  };
  std::vector<std::array<End, 2>> ends;
  for (const uint32_t pair : pairs) {
    const auto [a, b, match] = sample.pairs[pair];
    ends.push_back({End{seat_of(a, b)}, End{seat_of(b, a)}});
  }
  const auto rivals = [&](const End& end) {
    return 1 + std::max(0.0, claims[end.seat] - end.claim);
  };
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (size_t i = 0; i < pairs.size(); ++i) {
      for (const size_t side : {0, 1}) {
        End& end = ends[i][side];
        const double claim = std::min(odds[i], kMostOdds) / rivals(ends[i][1 - side]);
        claims[end.seat] += claim - std::exchange(end.claim, claim);
      }
    }
  }
  for (size_t i = 0; i < pairs.size(); ++i)
    odds[i] = std::min(odds[i], kMostOdds) / rivals(ends[i][0]) / rivals(ends[i][1]);
}

/// It takes the sizes of entities to fall off geometrically, and fits that to the share of records
/// without a match, which one huge entity cannot sway.
double lone_gain(const PairSample& sample, size_t records) {
  std::vector<float> best(records);
  for (const auto& [a, b, match] : std::span(sample.pairs).first(sample.candidates)) {
    best[a] = std::max(best[a], match);
    best[b] = std::max(best[b], match);
  }
  const double sampled = static_cast<double>(sample.records) + kImaginedRecords;
  const double alone = 1 - std::accumulate(best.begin(), best.end(), 0.0) / sampled;
  return std::min(
      1 + (1 / std::sqrt(alone) - 1) * (static_cast<double>(records) + kImaginedRecords) / sampled,
      kMostLoneGain);
}

double exclusive_gain(const PairSample& sample, const Encoded& records) {
  const auto sizes = sizes_of_sources(sample, records);
  std::map<RowPair, double> matches;
  for (size_t pair = 0; pair < sample.candidates; ++pair) {
    const auto [a, b, match] = sample.pairs[pair];
    if (match > 0) matches[std::minmax({records.source(a), records.source(b)})] += match;
  }
  double open = 0;
  for (auto first = sizes.begin(); first != sizes.end(); ++first) {
    for (auto second = std::next(first); second != sizes.end(); ++second) {
      const double taken = matches[{first->first, second->first}];
      const auto unmatched = [&](double size) {
        return std::max(size - taken, kLeastUnmatched * size);
      };
      open += unmatched(first->second) * unmatched(second->second);
    }
  }
  return (pairs_among(sample.records) + kImaginedPairs) / (open + kImaginedPairs);
}

}  // namespace reconciler::match
