#include "reconciler/service/registry/delta_intake.hpp"

#include "reconciler/base/parallel.hpp"
#include "support/quads.hpp"
#include "support/scratch.hpp"

namespace reconciler::service {
namespace {

TEST(DeltaIntake, HasEachCallersResourcesOnDiskWhenItReturns) {
  const test::Scratch scratch;
  state::State state(scratch.path() / "state.db");
  state::State on_disk(scratch.path() / "state.db");
  DeltaIntake intake(state);
  const auto post = [&](size_t index) {
    const std::string name = std::to_string(index);
    const telemetry::CallScope call({name, ""});
    intake.add({test::ex(name), test::ex("shared")});
    EXPECT_EQ(on_disk.database.number("SELECT count(*) FROM queue WHERE resource = ? AND call = ?",
                                      {sqlite::Blob{test::ex(name).encoded()}, name}),
              1);
  };
  parallel_for(200, post, 8);
  EXPECT_EQ(intake.waiting(), 201);
  EXPECT_EQ(DeltaIntake(state).waiting(), 201);
}

TEST(DeltaIntake, FailsEveryCallerOfAFailedCommit) {
  const test::Scratch scratch;
  state::State state(scratch.path() / "state.db");
  DeltaIntake intake(state);
  state.database.execute("PRAGMA query_only = ON");
  const auto post = [&](size_t) {
    EXPECT_THAT([&] { intake.add({test::ex("a")}); }, test::FailsWith("Cannot use state.db"));
  };
  parallel_for(50, post, 8);
  EXPECT_EQ(intake.waiting(), 0);
}

}  // namespace
}  // namespace reconciler::service
