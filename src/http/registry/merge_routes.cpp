#include "common.hpp"
#include "reconciler/base/shared_run.hpp"
#include "reconciler/service/registry/delta.hpp"
#include "reconciler/service/registry/search.hpp"
#include "reconciler/service/registry/sweep.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::http {
namespace {

constexpr BodyRule kDeltaBody = {.limit = 64 * kMiB, .growth = 2};

Response start_sweep(service::Registry& registry, const Request& request) {
  const service::SweepOptions options{is_dry_run(request), request.text("strategy").value_or(""),
                                      request.flag("retake"), profile_in(registry, request).name};
  if (options.retake || !options.strategy.empty()) {
    request.require(Role::Admin, "Overruling the operator with strategy or retake");
  }
  return job_accepted(registry.jobs, service::submit_sweep(registry, options, "sweep"));
}

Response show_key_plan(service::Registry& registry, const Request& request,
                       std::optional<state::Entry> entry) {
  if (request.authorised) {
    if (entry) return Response::json(service::describe(*entry));
    OrderedJson nothing = {{"state", "nothing-to-do"}};
    const std::string objection =
        service::objection_to_key(profile_in(registry, request), request.path.at("rrn"));
    if (!objection.empty()) nothing.update({{"reason", "no-key"}, {"message", objection}});
    return Response::json(nothing);
  }
  state::Job job = service::keep_as_job(registry, std::move(entry));
  job.counts.clear();
  OrderedJson counts = service::describe(job);
  counts["plan"] = request.link(fmt::format("/jobs/{}/plan", job.id));
  counts["message"] =
      "The counts and the plan are personal data. GET them with the header 'Authorization: Bearer "
      "TOKEN'; `reconciler token` prints the token.";
  return Response::json(counts).with_header("Location", fmt::format("/jobs/{}", job.id));
}

Response merge_one_key(service::Registry& registry, const Request& request) {
  const bool dry_run = is_dry_run(request);
  telemetry::Call call = telemetry::current_call();
  call.is_discreet = !request.authorised;
  const telemetry::CallScope scope(std::move(call));
  auto entry =
      service::reconcile_key(registry, profile_in(registry, request), request.path.at("rrn"),
                             dry_run, /*may_list=*/request.authorised);
  if (dry_run) return show_key_plan(registry, request, std::move(entry));
  if (!entry || entry->status == state::Status::Done) return Response::empty();
  const auto& [reason, message] = entry->note;
  if (entry->status != state::Status::Held && entry->status != state::Status::Rejected) {
    throw Error(Fault::Store, "{}", message);
  }
  // That this number is doubled is personal data.
  if (!request.authorised) return Response::empty();
  nlohmann::json answer = error_json(409, fmt::format("Not merged ({}). {}", reason, message));
  answer["errors"][0]["code"] = answer["reason"] = reason;
  if (entry->review != 0) answer["review"] = std::to_string(entry->review);
  return Response::json(answer, 409);
}

Response show_queue(service::DeltaWorker& deltas, const Request& request) {
  auto [waiting, set_aside, items] =
      deltas.backlog(request.integer("after", 0, INT64_MAX).value_or(0), page_size(request) + 1);
  OrderedJson answer = {{"waiting", waiting}, {"set_aside", set_aside}};
  answer.update(page_of("/queue", "items", std::move(items), request, "after",
                        [](const auto& item) { return service::describe(item); }));
  return Response::json(answer);
}

}  // namespace

void add_merge_routes(Router& router, service::Registry& registry, service::DeltaWorker& deltas) {
  router.add({.method = "POST", .path = "/delta", .access = Access::Open, .body = kDeltaBody},
             [&](const Request& request) {
               const auto resources = service::triggered_by_delta(request.body, registry);
               if (resources.empty()) return Response::empty();
               deltas.require_room(resources.size());
               deltas.enqueue(resources);
               return Response::empty(202);
             });
  router.add({"GET", "/queue", Access::Token, {"after", "limit"}},
             [&](const Request& request) { return show_queue(deltas, request); });
  router.add({"POST", "/queue/retry", Access::Admin}, [&](const Request&) {
    return Response::json(OrderedJson{{"retried", deltas.retry_set_aside()}});
  });
  router.add({"POST", "/reconciliate", Access::Open, {"dry-run", "strategy", "retake", "profile"}},
             with_note([&](const Request& request) { return start_sweep(registry, request); }));
  router.add({"POST", "/reconciliate/{rrn}", Access::Open, {"dry-run", "profile"}},
             with_note([&](const Request& request) { return merge_one_key(registry, request); }));
  // A count holds every key in memory, and anyone may ask for one.
  std::map<std::string, std::shared_ptr<SharedRun<service::Report>>> reports;
  for (const merge::Profile& profile : registry.options.profiles) {
    reports[profile.name] = std::make_shared<SharedRun<service::Report>>(
        [&] { return service::report(registry, profile); });
  }
  router.add(
      {"GET", "/report", Access::Open, {"profile"}}, [&registry, reports](const Request& request) {
        const auto [findings, duplicates, held, rejected] =
            reports.at(profile_in(registry, request).name)->get();
        OrderedJson answer = {{"duplicates", duplicates}, {"held", held}, {"rejected", rejected}};
        answer.update(findings.describe(/*with_graphs=*/false));
        return Response::json(answer);
      });
}

}  // namespace reconciler::http
