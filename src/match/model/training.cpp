#include "model/training.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/constants.hpp"
#include "model/estimation.hpp"
#include "model/exclusion.hpp"
#include "model/first_guess.hpp"
#include "model/scorer.hpp"

namespace reconciler::match {
namespace {

/// Expectation-maximisation over matches, the kinds of relatives, and strangers.
class Trainer {
 public:
  Trainer(Parameters& parameters, const Encoded& records, PairSample& sample, bool one_per_source,
          const Workers& workers)
      : parameters_(parameters),
        records_(records),
        sample_(sample),
        one_per_source_(one_per_source),
        workers_(workers),
        all_(sample.fields),
        live_(sample.pairs.size()),
        kin_(sample.pairs.size()),
        differs_(sample.pairs.size()),
        across_(are_about_people(parameters.fields) ? 0 : across_for_within(sample, records)),
        one_name_(across_ > 0 ? sample.pairs.size() : 0) {
    std::iota(live_.begin(), live_.end(), 0);
  }

  void run() {
    const Coverage coverage{sample_.records, records_.size()};
    guess_ = guess_matches(parameters_.fields, sample_);
    for (size_t pair = 0; pair < sample_.candidates; ++pair) {
      if (is_barred(pair)) sample_.pairs[pair].match = 0;
    }
    count_all_pairs();
    estimate(parameters_, all_, tally(), coverage);
    for (int round = 0; round < kMostRounds; ++round) {
      judge_pairs();
      if (round == 0) set_drawn_matches_aside();
      const double matches_before = parameters_.match_odds,
                   twins_before = parameters_.kin_odds[kTwins];
      const Expectation expected = tally();
      estimate(parameters_, all_, expected, coverage);
      estimate_dependences(parameters_.fields, all_, expected);
      if (one_per_source_) parameters_.exclusive_gain = exclusive_gain(sample_, records_);
      const auto is_settled = [](double now, double before, double share) {
        return std::abs(now - before) <= share * before;
      };
      if (round > 2 && is_settled(parameters_.match_odds, matches_before, kSettled) &&
          is_settled(parameters_.kin_odds[kTwins], twins_before, 10 * kSettled))
        break;
    }
  }

 private:
  bool is_within_source(size_t pair) const {
    return records_.source(sample_.pairs[pair].first) ==
           records_.source(sample_.pairs[pair].second);
  }

  bool is_barred(size_t pair) const { return one_per_source_ && is_within_source(pair); }

  /// Sums over some pairs, in an order that does not depend on the threads.
  template <class Sum, class Add>
  Sum sum_over(size_t count, Add add) const {
    Sum total(sample_.fields);
    std::vector<Sum> parts(Workers::chunk_count(count), total);
    workers_.in_chunks("learning", count, [&](size_t chunk, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) add(parts[chunk], i);
    });
    for (const Sum& part : parts) total.add(part);
    return total;
  }

  void count_all_pairs() {
    all_ = sum_over<Tally>(sample_.pairs.size(), [&](Tally& sum, size_t pair) {
      sum.add(sample_.of(pair), sample_.weights[pair], kClose, kLoose);
    });
  }

  /// A drawn pair stands for thousands, so one that is no stranger's would sway everything. It is
  /// most likely of an entity too large for any block, and then counts for itself alone.
  void set_drawn_matches_aside() {
    for (const uint32_t pair : live_) {
      if (!sample_.is_drawn(pair) || related(pair) < kLeastToTeach) continue;
      all_.add(sample_.of(pair), 1 - std::exchange(sample_.weights[pair], 1.0F), kClose, kLoose);
    }
    std::erase_if(live_, [&](uint32_t pair) { return sample_.is_drawn(pair); });
  }

  double related(size_t pair) const {
    return std::accumulate(kin_[pair].begin(), kin_[pair].end(), double{sample_.pairs[pair].match});
  }

  /// Sets the probabilities of the live pairs, and drops those that are without hope.
  void judge_pairs() {
    constexpr double kHopeless = 1e-6;
    const Scorer scorer(parameters_, one_per_source_);
    std::vector<double> odds(live_.size());
    std::vector<uint8_t> has_hope(sample_.pairs.size());
    workers_.in_chunks("learning", live_.size(), [&](size_t, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const uint32_t pair = live_[i];
        const Weighing weighing = scorer.weigh(sample_.of(pair));
        // An objected pair teaches too, or no file could show that its matches have that
        // difference.
        odds[i] = is_barred(pair) ? 0 : weighing.match / weighing.others();
        for (size_t kind = 0; kind < kKinds; ++kind)
          kin_[pair][kind] = static_cast<float>(weighing.kin[kind] / weighing.others());
        if (across_ > 0) {
          one_name_[pair] = static_cast<float>((weighing.match + weighing.kin[kBranches]) /
                                               (weighing.match + weighing.others()));
        }
        differs_[pair] = weighing.differs ? 1 : 0;
        has_hope[pair] =
            weighing.match + weighing.others() > 1 + kHopeless || sample_.is_label(pair);
      }
    });
    if (one_per_source_) let_partners_compete(sample_, records_, live_, odds);
    for (size_t i = 0; i < live_.size(); ++i) {
      const uint32_t pair = live_[i];
      const auto taught = [](double probability) {
        return probability < kLeastToTeach ? 0 : static_cast<float>(probability);
      };
      float& match = sample_.pairs[pair].match;
      if (!sample_.is_label(pair)) match = taught(probability_of(odds[i]));
      for (float& kin : kin_[pair]) kin = taught(kin * (1 - match));
    }
    std::erase_if(live_, [&](uint32_t pair) { return has_hope[pair] == 0; });
  }

  Expectation tally() const {
    auto expected = sum_over<Expectation>(live_.size(), [&](Expectation& sum, size_t i) {
      const uint32_t pair = live_[i];
      const double weight = sample_.weights[pair], match = sample_.pairs[pair].match;
      if (across_ > 0 && one_name_[pair] >= kLeastToTeach) {
        const double sign = is_within_source(pair) ? -kWeightOfDecoy * across_ : 1;
        sum.surplus.add_levels(sample_.of(pair), sign * weight * one_name_[pair]);
      }
      if (related(pair) == 0) return;
      sum.related.add_levels(sample_.of(pair), weight * related(pair));
      sum.related.add_joint(sample_.of(pair),
                            weight * std::min(1.0, related(pair) / kClearlyStrangers), kClose,
                            kLoose);
      if (match > 0) sum.matches.add(sample_.of(pair), weight * match, kFar, kFar);
      for (size_t kind = 0; kind < kKinds; ++kind) sum.kin[kind] += weight * kin_[pair][kind];
      // Branches that show no difference cannot be told from matches, and would take them over.
      if (kin_[pair][kBranches] > 0 && differs_[pair] != 0)
        sum.branches.add_levels(sample_.of(pair), weight * kin_[pair][kBranches]);
    });
    expected.chance_surplus = kUnprovenPairs * (1 + across_);
    expected.guess = guess_;
    return expected;
  }

  Parameters& parameters_;
  const Encoded& records_;
  PairSample& sample_;
  bool one_per_source_;
  const Workers& workers_;
  Tally all_;
  Guess guess_;
  std::vector<uint32_t> live_;  ///< The pairs that may still be matches or relatives.
  std::vector<std::array<float, kKinds>> kin_;  ///< For each pair, the probability of each kind.
  std::vector<uint8_t> differs_;
  double across_;                ///< 0 where sources tell nothing: they may hold fathers and sons.
  std::vector<float> one_name_;  ///< For each pair, the probability of a match or of branches.
};

}  // namespace

void train(Parameters& parameters, const Encoded& records, bool one_per_source, const Run& run,
           const Workers& workers) {
  set_priors(parameters, records.size());
  const size_t count = records_to_sample(records.size());
  const KeyChooser chooser(records, parameters.fields, count, workers);
  PairSample sample = sample_pairs(parameters, records, count, chooser.broad_rules(), run, workers);
  Trainer(parameters, records, sample, one_per_source, workers).run();
  parameters.lone_gain = lone_gain(sample, records.size());
  parameters.key_rules = chooser.best_rules({sample.pairs.data(), sample.candidates});
}

}  // namespace reconciler::match
