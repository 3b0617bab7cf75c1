#include "reconciler/base/parallel.hpp"

#include "support/scratch.hpp"

namespace reconciler {
namespace {

TEST(ParallelFor, VisitsEachIndexOnce) {
  std::vector<int> visits(1000);
  parallel_for(
      visits.size(), [&](size_t index) { ++visits[index]; }, 4);
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(ParallelFor, ReportsTheFirstFailure) {
  const auto fail_from_ten = [](size_t index) {
    if (index >= 10) throw Error(Fault::BadInput, "at {}.", index);
  };
  EXPECT_THAT([&] { parallel_for(1000, fail_from_ten, 4); }, test::FailsWith("at 10."));
}

}  // namespace
}  // namespace reconciler
