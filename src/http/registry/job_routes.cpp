#include "common.hpp"
#include "reconciler/service/registry/undo.hpp"

namespace reconciler::http {
namespace {

/// The counts of one key's dry run would tell anyone whether that number is doubled.
state::Job as_shown_to(const Request& request, state::Job job) {
  if (!request.authorised && job.kind == "key") job.counts.clear();
  return job;
}

Response list_jobs(service::Registry& registry, const Request& request) {
  auto jobs = registry.jobs.list(request.integer("before", 0, INT64_MAX).value_or(INT64_MAX),
                                 page_size(request) + 1);
  return Response::json(
      page_of("/jobs", "jobs", std::move(jobs), request, "before",
              [&](const state::Job& job) { return service::describe(as_shown_to(request, job)); }));
}

Response stream_plan(service::Registry& registry, const Request& request) {
  const int64_t job = registry.jobs.find(id_in(request)).id;
  if (registry.jobs.has_lost_plan(job)) {
    throw Refusal(
        410, fmt::format("Later jobs have taken the place of job {}'s plan; run it again", job));
  }
  const std::string status = request.text("state").value_or("");
  if (!status.empty() && !state::kStatuses.find(status)) {
    throw Error(Fault::WrongCall,
                "state must be one that a plan can have, such as planned or held");
  }
  const auto detail = request.flag("summary") ? service::Detail::Summary : service::Detail::Whole;
  const int64_t start = request.integer("after", 0, INT64_MAX).value_or(0);
  const int64_t limit = request.integer("limit", 1, INT64_MAX).value_or(INT64_MAX);
  return Response::stream("application/x-ndjson", [=, &registry](const Sink& sink) {
    registry.jobs.each_outcome(job, {start, limit, status}, [&](const state::Entry& entry) {
      sink(service::json_line(service::describe(entry, detail)));
    });
  });
}

}  // namespace

void add_job_routes(Router& router, service::Registry& registry) {
  router.add({"GET", "/jobs", Access::Open, {"before", "limit"}},
             [&](const Request& request) { return list_jobs(registry, request); });
  router.add({"GET", "/jobs/{id}", Access::Open}, [&](const Request& request) {
    const auto detail = request.authorised ? service::Detail::Whole : service::Detail::Summary;
    OrderedJson job =
        service::describe(as_shown_to(request, registry.jobs.find(id_in(request))), detail);
    // A regrouping moves sources, which the journal does not know.
    const char* keeper = job["kind"] == "single-view" ? "sweep" : "jobs";
    job["plan"] = request.link(fmt::format("/{}/{}/plan", keeper, id_in(request)));
    return Response::json(job);
  });
  router.add({"GET", "/jobs/{id}/plan", Access::Token, {"after", "limit", "state", "summary"}},
             [&](const Request& request) { return stream_plan(registry, request); });
  router.add({"POST", "/jobs/{id}/cancel"}, [&](const Request& request) {
    registry.jobs.cancel(id_in(request));
    return job_accepted(registry.jobs, id_in(request));
  });
  router.add({"POST", "/jobs/{id}/continue", Access::Admin}, [&](const Request& request) {
    registry.jobs.resume(id_in(request));
    return job_accepted(registry.jobs, id_in(request));
  });
  router.add({"POST", "/jobs/{id}/undo", Access::Admin, {"dry-run", "skip-conflicts", "force"}},
             with_note([&](const Request& request) {
               const service::UndoOptions options{
                   is_dry_run(request), request.flag("skip-conflicts"), request.flag("force")};
               return job_accepted(registry.jobs,
                                   service::submit_undo(registry, id_in(request), options));
             }));
}

}  // namespace reconciler::http
