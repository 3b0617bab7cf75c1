#include "reconciler/base/shared_run.hpp"

#include <thread>

#include "support/scratch.hpp"

namespace reconciler {
namespace {

TEST(SharedRun, RunsOneAtATimeAndGivesNoStaleResult) {
  std::atomic<int> running = 0, clock = 0;
  SharedRun<int> run([&] {
    EXPECT_EQ(++running, 1);
    const int begun = ++clock;
    std::this_thread::yield();
    --running;
    return begun;
  });
  std::vector<std::jthread> callers;
  while (callers.size() < 8) {
    callers.emplace_back([&] {
      for (int i = 0; i < 50; ++i) {
        const int asked = ++clock;
        EXPECT_GT(run.get(), asked);
      }
    });
  }
}

TEST(SharedRun, AFailureIsNotKept) {
  int runs = 0;
  SharedRun<int> run([&] { return ++runs == 1 ? throw Error(Fault::Store, "away") : runs; });
  EXPECT_THAT([&] { run.get(); }, test::FailsWith("away"));
  EXPECT_EQ(run.get(), 2);
}

}  // namespace
}  // namespace reconciler
