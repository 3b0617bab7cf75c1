#include "common.hpp"
#include "reconciler/service/registry/review.hpp"

namespace reconciler::http {
namespace {

Response list_reviews(service::Registry& registry, const Request& request) {
  state::Reviews& reviews = registry.state.reviews;
  const auto status = state::kReviewStatuses.find(request.text("state").value_or("held"));
  if (!status || status == state::ReviewStatus::Superseded) {
    throw Error(Fault::WrongCall, "state must be held, accepted or rejected");
  }
  const std::string kind = request.text("kind").value_or("");
  const int64_t after = request.integer("after", 0, INT64_MAX).value_or(0);
  OrderedJson page = page_of(
      "/reviews", "reviews", reviews.list(*status, kind, after, page_size(request) + 1), request,
      "after", [&](const auto& review) { return service::describe_review(registry, review); });
  page["total"] = reviews.count(*status, kind);
  return Response::json(page);
}

}  // namespace

void add_review_routes(Router& router, service::Registry& registry) {
  const auto show = [&](const Request& request) {
    return Response::json(
        service::describe_review(registry, service::find_review(registry, id_in(request))));
  };
  router.add({"GET", "/reviews", Access::Token, {"state", "kind", "after", "limit"}},
             [&](const Request& request) { return list_reviews(registry, request); });
  router.add({"GET", "/reviews/{id}"}, show);
  router.add(
      {"POST", "/reviews/{id}/accept", Access::Token, {"dry-run"}}, [&](const Request& request) {
        const nlohmann::json choices =
            request.body.empty() ? nlohmann::json::object() : request.json();
        return Response::json(
            service::accept_review(registry, id_in(request), choices, request.flag("dry-run")));
      });
  router.add({"POST", "/reviews/{id}/reject"}, [&registry, show](const Request& request) {
    service::reject_review(registry, id_in(request));
    return show(request);
  });
  router.add({"DELETE", "/reviews/{id}", Access::Token, {"force"}}, [&](const Request& request) {
    service::withdraw_review(registry, id_in(request), request.flag("force"));
    return Response::empty();
  });
}

}  // namespace reconciler::http
