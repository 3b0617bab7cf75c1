#include "reconciler/service/work/jobs.hpp"

#include <nlohmann/json.hpp>

#include "support/scratch.hpp"

namespace reconciler::service {
namespace {

using state::JobStatus;

/// How a job ends whose work throws `error`, perhaps just after a call to cancel it.
state::Job job_that_throws(const Error& error, bool is_cancelled) {
  const test::Scratch folder;
  state::State state(folder.path() / "state.db");
  Jobs jobs(state, std::chrono::seconds(0));
  jobs.define("work", [&](JobRun& run) {
    if (is_cancelled) jobs.cancel(run.job.id);
    throw error;
  });
  return jobs.run_now(jobs.submit("work", {}, "test"), nullptr);
}

TEST(Jobs, OneThatIsCancelledWhileTheStoreIsAwayEndsCancelled) {
  const Error away(Fault::Unavailable, "The store is away");
  EXPECT_EQ(job_that_throws(away, true).status, JobStatus::Cancelled);
  EXPECT_EQ(job_that_throws(away, false).status, JobStatus::Failed);
}

TEST(Jobs, CancellingHidesNoOtherFailure) {
  EXPECT_EQ(job_that_throws(Error(Fault::Store, "Refused"), true).error, "Refused");
}

TEST(Jobs, AnErrorQuotesNoInput) {
  EXPECT_EQ(job_that_throws(Error(Fault::NotFound, "No Lies"), false).error,
            "The data cannot be used");
  EXPECT_EQ(job_that_throws(Error(Fault::Conflict, "See merge 3"), false).error, "See merge 3");
}

}  // namespace
}  // namespace reconciler::service
