#include "../../src/store/sparql/pace.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace reconciler::store {
namespace {

using Cost = std::function<double(double)>;

struct Outcome {
  double items_per_second;
  double longest;
};

/// Sends full requests to a store that takes `cost` seconds, give or take a fifth.
Outcome run(RequestPace& pace, const Cost& cost, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::uniform_real_distribution noise(0.8, 1.2);
  double items = 0;
  double seconds = 0;
  double longest = 0;
  for (int request = 0; request < 300; ++request) {
    const size_t size = pace.next_size();
    const double taken = cost(size) * noise(random);
    pace.note_answer(size, RequestPace::Seconds(taken));
    items += size;
    seconds += taken;
    longest = std::max(longest, taken);
  }
  return {items / seconds, longest};
}

double best_rate(const Cost& cost) {
  double best = 0;
  for (double size = 1; size <= 4500; ++size) best = std::max(best, size / cost(size));
  return best;
}

const Cost kVirtuoso = [](double quads) { return 0.005 + quads / 25'000; };
const Cost kMuAuthorization = [](double quads) {
  return 0.005 + 7e-4 * quads + 2e-6 * quads * quads;
};
const Cost kDistant = [](double quads) { return 0.8 + quads / 25'000; };

TEST(RequestPace, ComesNearTheBestThroughputOfEachStoreWithoutALongRequest) {
  for (const Cost& cost : {kVirtuoso, kMuAuthorization, kDistant}) {
    for (unsigned seed = 0; seed < 20; ++seed) {
      RequestPace pace(70, 4500);
      const Outcome outcome = run(pace, cost, seed);
      EXPECT_GT(outcome.items_per_second, 0.75 * best_rate(cost)) << seed;
      EXPECT_LT(outcome.longest, 2) << seed;
    }
  }
}

TEST(RequestPace, ShrinksAfterSlownessAndGrowsAgain) {
  RequestPace pace(70, 4500);
  run(pace, kVirtuoso);
  pace.note_answer(4500, RequestPace::Seconds(kMuAuthorization(4500)));
  EXPECT_LT(run(pace, kMuAuthorization).longest, 2);
  run(pace, kVirtuoso);
  EXPECT_GT(run(pace, kVirtuoso).items_per_second, 0.75 * best_rate(kVirtuoso));
}

TEST(RequestPace, NeverPassesALimitThatTheStoreNamed) {
  RequestPace pace(70, 4500);
  pace.limit_to(19);
  run(pace, [](double quads) { return quads <= 19 ? 0.001 : (ADD_FAILURE() << quads, 1.0); });
  EXPECT_GT(pace.next_size(), 8);
}

}  // namespace
}  // namespace reconciler::store
