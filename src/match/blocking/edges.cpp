#include "blocking/edges.hpp"

#include <algorithm>
#include <optional>

#include "blocking/candidates.hpp"
#include "blocking/screen.hpp"

namespace reconciler::match {
namespace {

// These bound the work.
constexpr size_t kPairsOfRule = 500'000;
/// The first batches are compared in full. A screen pays only if many more follow.
constexpr size_t kTrialBatches = 4, kLeastBatchesToScreen = 8 * kTrialBatches;
/// Fewer edges are too few to show in how many ways records differ.
constexpr int kLeastEdgesToScreen = 2000;

/// A block many times the size of a usual entity holds few matches for its pairs.
BlockLimit block_limit(const Parameters& parameters, size_t records) {
  constexpr double kEntitiesInBlock = 6;
  const double usual_entity = 1 + parameters.match_odds * static_cast<double>(records);
  return {.pairs = kPairsOfRule,
          .spared = static_cast<size_t>(std::min(kEntitiesInBlock * usual_entity, 1e6))};
}

class EdgeFinder {
 public:
  EdgeFinder(const Parameters& parameters, const Encoded& records, const Scorer& scorer,
             bool one_per_source, double least_odds)
      : records_(records),
        observer_(parameters, records),
        scorer_(scorer),
        one_per_source_(one_per_source),
        least_odds_(least_odds) {}

  std::vector<Edge> among(std::vector<RowPair> pairs,
                          std::vector<Screen::Example>* examples = nullptr) const {
    std::erase_if(pairs, [&](const RowPair& pair) {
      return one_per_source_ && records_.source(pair.first) == records_.source(pair.second);
    });
    std::vector<Edge> edges;
    const size_t fields = records_.field_count();
    std::vector<Observation> seen(std::min(Observer::kPairsAtOnce, pairs.size()) * fields);
    for (size_t start = 0; start < pairs.size(); start += Observer::kPairsAtOnce) {
      const auto some =
          std::span(pairs).subspan(start, std::min(Observer::kPairsAtOnce, pairs.size() - start));
      observer_.observe(some, seen.data());
      for (size_t i = 0; i < some.size(); ++i) {
        const double odds = odds_of_pair(some[i], seen.data() + i * fields);
        if (examples != nullptr) examples->push_back({some[i], odds >= least_odds_});
        if (odds >= least_odds_)
          edges.push_back({some[i].first, some[i].second,
                           static_cast<float>(std::min(odds, kCertainOdds / 2.0))});
      }
    }
    return edges;
  }

 private:
  double odds_of_pair(RowPair pair, const Observation* seen) const {
    const double odds = scorer_.weigh(seen).odds();
    const bool all_agree = std::all_of(seen, seen + records_.field_count(), [](Observation one) {
      return one.level <= kGeneric || one.level == kMissing;
    });
    return all_agree && records_.are_copies(pair.first, pair.second)
               ? std::max(odds, scorer_.weigh_copies(seen).odds())
               : odds;
  }

  const Encoded& records_;
  Observer observer_;
  const Scorer& scorer_;
  bool one_per_source_;
  double least_odds_;
};

}  // namespace

std::vector<Edge> find_edges(const Parameters& parameters, const Encoded& records,
                             const Scorer& scorer, bool one_per_source, double least_odds,
                             const Workers& workers) {
  const EdgeFinder finder(parameters, records, scorer, one_per_source, least_odds);
  const Candidates candidates(records, parameters.fields, records.size(), parameters.key_rules,
                              block_limit(parameters, records.size()), workers);
  std::vector<std::vector<Edge>> edges(candidates.batch_count());
  std::vector<std::vector<Screen::Example>> examples(
      edges.size() > kLeastBatchesToScreen ? kTrialBatches : 0);
  workers.each("comparing a few", examples.size(), [&](size_t batch) {
    edges[batch] = finder.among(candidates.batch(batch), &examples[batch]);
  });
  const auto trial = joined(examples);
  std::optional<Screen> screen;
  if (std::ranges::count(trial, true, &Screen::Example::is_link) >= kLeastEdgesToScreen)
    screen.emplace(records, trial, workers);
  workers.each("comparing", edges.size(), [&](size_t batch) {
    if (batch < examples.size()) return;
    auto pairs = candidates.batch(batch);
    if (screen) screen->sift(pairs);
    edges[batch] = finder.among(std::move(pairs));
  });
  return joined(edges);
}

}  // namespace reconciler::match
