#include "model/training.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/dependence.hpp"
#include "model/estimation.hpp"
#include "model/pair_sample.hpp"
#include "model/priors.hpp"

// Expectation-maximisation over three kinds of pair: matches, relatives and unrelated entities.
namespace reconciler::match {
namespace {

constexpr int kRounds = 14;

class Trainer {
 public:
  Trainer(Parameters& parameters, const Encoded& records, PairSample& sample, bool one_per_source,
          const Workers& workers)
      : parameters_(parameters),
        fields_(parameters.fields),
        records_(records),
        sample_(sample),
        one_per_source_(one_per_source),
        workers_(workers) {}

  void run() {
    live_.resize(sample_.candidates);
    std::iota(live_.begin(), live_.end(), 0);
    count_all_pairs();
    estimate_chance(parameters_, all_, Expectation(fields_.size()));
    const double missed = set_drawn_matches_aside();
    count_all_pairs();
    // Until it is known which fields repeat each other, only what unrelated pairs do is learned.
    estimate_chance(parameters_, all_, Expectation(fields_.size()));
    estimate_chance(parameters_, all_, expect(true));
    choose_parents();
    estimate_chance(parameters_, all_, expect(true));
    for (int round = 0; round < kRounds; ++round) {
      if (round == 1) drop_hopeless_pairs();
      if (round == 3) choose_parents();
      Expectation expectation = expect(round == 0);
      expectation.matches += missed;
      estimate_chance(parameters_, all_, expectation);
      estimate_matches(parameters_, sample_.all_pairs, expectation);
    }
  }

 private:
  /// Drawn pairs are taken for unrelated, but those of a huge entity are not, and would teach that
  /// all fields repeat each other. Gives the number of matches that they stand for, if it is clear.
  double set_drawn_matches_aside() {
    constexpr double kBeyondChance = 14, kEnoughDraws = 10;
    const auto information = information_of_fields();
    double draws = 0;
    for (size_t pair = sample_.candidates; pair < sample_.pairs.size(); ++pair) {
      if (agreement(sample_.of(pair), information) < kBeyondChance) continue;
      sample_.pairs[pair].match = 1;
      ++draws;
    }
    return draws < kEnoughDraws ? 0 : draws * sample_.drawn_weight;
  }

  void count_all_pairs() {
    all_.resize(fields_.size());
    workers_.each("learning", fields_.size(), [&](size_t field) {
      std::array<std::array<double, kLevels + 1>, kContexts> counts = {};
      for (size_t pair = 0; pair < sample_.pairs.size(); ++pair) {
        if (pair >= sample_.candidates && sample_.pairs[pair].match > 0) continue;
        const Observation* seen = sample_.of(pair);
        counts[context_of(fields_[field], seen)][seen[field].level] += sample_.weight(pair);
      }
      for (size_t context = 0; context < kContexts; ++context)
        std::copy_n(counts[context].begin(), kLevels, all_[field][context].begin());
    });
  }

  std::vector<double> information_of_fields() const {
    std::vector<double> information(fields_.size());
    std::ranges::transform(fields_, information.begin(),
                           [](const Field& field) { return -std::log(field.chance[kSame]); });
    return information;
  }

  /// The information of the fields that agree, less that of those that differ. One of unknown
  /// meaning may well differ in a match, as an order date does, so it objects half as much.
  double agreement(const Observation* seen, std::span<const double> information) const {
    double balance = 0;
    for (size_t field = 0; field < fields_.size(); ++field) {
      const double objection = is_open(fields_[field].role) ? 0.5 : 1;
      if (seen[field].level < kSimilar) balance += information[field];
      if (seen[field].level == kDifferent) balance -= information[field] * objection;
    }
    return balance;
  }

  /// While `wary`, only pairs that mostly agree can be matches.
  Expectation expect(bool wary) {
    const Scorer scorer(parameters_, records_);
    const auto information = information_of_fields();
    Expectation total(fields_.size());
    std::vector<Expectation> parts(Workers::chunk_count(live_.size()), total);
    unrelated_.resize(sample_.candidates);
    workers_.in_chunks("learning", live_.size(), [&](size_t chunk, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        JudgedPair& pair = sample_.pairs[live_[i]];
        const Observation* seen = sample_.of(live_[i]);
        const Likelihoods likelihoods = scorer.weigh(seen);
        const bool barred =
            (one_per_source_ && records_.source(pair.first) == records_.source(pair.second)) ||
            (wary && agreement(seen, information) <= 0) || scorer.objections().apply_to(seen);
        const double match = barred ? 0 : parameters_.match_odds * likelihoods.match;
        const double relatives = parameters_.relative_odds * likelihoods.relatives;
        const double sum = 1 + match + relatives;
        pair.match = match / sum;
        unrelated_[live_[i]] = 1 / sum;
        if (sum > 1.001) tally(parts[chunk], scorer, seen, match / sum, relatives / sum);
      }
    });
    for (const Expectation& part : parts) total.add(part);
    return total;
  }

  void tally(Expectation& into, const Scorer& scorer, const Observation* seen, double match,
             double relatives) const {
    into.matches += match;
    into.relatives += relatives;
    for (size_t field = 0; field < fields_.size(); ++field) {
      const Level level = seen[field].level;
      if (level == kMissing) continue;
      const Context context = context_of(fields_[field], seen);
      const double shared = fields_[field].rates[context].shared;
      const double if_shared = shared * scorer.ratio(field, context, seen[field]);
      Tally& tally = into.fields[field][context];
      tally.matches[level] += match;
      tally.relatives[level] += relatives;
      if (is_usual_for_relatives(fields_[field], level)) continue;
      tally.shared += relatives * if_shared / (if_shared + 1 - shared);
    }
  }

  void drop_hopeless_pairs() {
    std::erase_if(live_, [&](uint32_t pair) { return unrelated_[pair] > 1 - 1e-4; });
  }

  void choose_parents() {
    Dependence dependence(fields_.size());
    std::vector<Dependence> parts(Workers::chunk_count(sample_.pairs.size()), dependence);
    workers_.in_chunks(
        "learning", sample_.pairs.size(), [&](size_t chunk, size_t begin, size_t end) {
          for (size_t pair = begin; pair < end; ++pair)
            parts[chunk].add(sample_.of(pair), sample_.weight(pair), sample_.pairs[pair].match);
        });
    for (const Dependence& part : parts) dependence.add(part);
    for (uint32_t field = 0; field < fields_.size(); ++field) {
      fields_[field].parents = dependence.parents_of(field, fields_);
    }
    count_all_pairs();
  }

  Parameters& parameters_;
  std::vector<Field>& fields_;
  const Encoded& records_;
  PairSample& sample_;
  bool one_per_source_;
  const Workers& workers_;
  std::vector<uint32_t> live_;  ///< The candidates that may still be matches or relatives.
  std::vector<float> unrelated_;
  std::vector<PairCounts> all_;  ///< The number of pairs of any kind.
};

}  // namespace

void train(Parameters& parameters, const Encoded& records, bool one_per_source,
           const Workers& workers) {
  set_priors(parameters);
  const auto members = sample_records(records.size());
  const KeyChooser chooser(records, parameters.fields, members, workers);
  PairSample sample = sample_pairs(parameters, records, members, chooser.broad_rules(), workers);
  Trainer(parameters, records, sample, one_per_source, workers).run();
  parameters.key_rules = chooser.best_rules({sample.pairs.data(), sample.candidates});
}

}  // namespace reconciler::match
