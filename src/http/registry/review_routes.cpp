#include "common.hpp"

namespace reconciler::http {
namespace {

Response list_reviews(service::Reviews& reviews, const std::string& profile,
                      const Request& request) {
  const auto status = state::kReviewStatuses.find(request.text("state").value_or("held"));
  if (!status || status == state::ReviewStatus::Superseded) {
    throw Error(Fault::WrongCall, "state must be held, accepted, rejected or withdrawn");
  }
  const std::string kind = request.text("kind").value_or("");
  const int64_t after = request.integer("after", 0, INT64_MAX).value_or(0);
  auto [found, total] = reviews.list(*status, kind, after, page_size(request) + 1, profile);
  OrderedJson page = page_of("/reviews", "reviews", std::move(found), request, "after",
                             [&](const auto& review) { return reviews.describe(review); });
  page["total"] = total;
  return Response::json(page);
}

}  // namespace

void add_review_routes(Router& router, service::Reviews& reviews, const merge::Profiles& profiles) {
  const auto show = [&](const Request& request) {
    return Response::json(reviews.describe(reviews.find(id_in(request))));
  };
  router.add({"GET", "/reviews", Access::Token, {"state", "kind", "after", "limit", "profile"}},
             [&](const Request& request) {
               return list_reviews(
                   reviews, profiles.named(request.text("profile").value_or("")).name, request);
             });
  router.add({"GET", "/reviews/{id}"}, show);
  router.add(
      {"POST", "/reviews/{id}/accept", Access::Token, {"dry-run"}}, [&](const Request& request) {
        const Noted noted(request);
        return Response::json(reviews.kind_of(id_in(request))
                                  .accept(id_in(request), noted.body, request.flag("dry-run")));
      });
  router.add({"POST", "/reviews/{id}/reject"}, with_note([&reviews, show](const Request& request) {
               reviews.kind_of(id_in(request)).reject(id_in(request));
               return show(request);
             }));
  router.add({"DELETE", "/reviews/{id}", Access::Token, {"force"}},
             with_note([&](const Request& request) {
               reviews.kind_of(id_in(request)).withdraw(id_in(request), request.flag("force"));
               return Response::empty();
             }));
}

}  // namespace reconciler::http
