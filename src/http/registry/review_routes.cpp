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
  const std::string order = request.text("order").value_or("oldest");
  if (order != "oldest" && order != "latest")
    throw Error(Fault::WrongCall, "order must be oldest or latest");
  auto [found, kinds] = reviews.list({.status = *status,
                                      .kind = kind,
                                      .profile = profile,
                                      .after = request.integer("after", 0, INT64_MAX).value_or(0),
                                      .limit = page_size(request) + 1,
                                      .is_latest_first = order == "latest"});
  int64_t total = 0;
  for (const auto& [name, count] : kinds) total += kind.empty() || kind == name ? count : 0;
  OrderedJson page = page_of("/reviews", "reviews", std::move(found), request, "after",
                             [&](const auto& review) { return reviews.describe(review); });
  page["total"] = total;
  page["kinds"] = kinds;
  return Response::json(page);
}

/// A refusal because the review has changed tells which review to look at instead.
Handler naming_successor(service::Reviews& reviews, Handler decide) {
  return [&reviews, decide = std::move(decide)](const Request& request) {
    try {
      return decide(request);
    } catch (const Error& error) {
      if (error.fault() != Fault::Conflict) throw;
      const int64_t current = reviews.current(id_in(request));
      if (current == id_in(request)) throw;
      nlohmann::json answer = error_json(409, error.what());
      answer["review"] = service::id_or_null(current);
      return Response::json(answer, 409);
    }
  };
}

}  // namespace

void add_review_routes(Router& router, service::Reviews& reviews, const merge::Profiles& profiles) {
  const auto show = [&](const Request& request) {
    return Response::json(reviews.describe(reviews.find(id_in(request))));
  };
  router.add(
      {"GET", "/reviews", Access::Token, {"state", "kind", "order", "after", "limit", "profile"}},
      [&](const Request& request) {
        return list_reviews(reviews, profiles.named(request.text("profile").value_or("")).name,
                            request);
      });
  router.add({"GET", "/reviews/{id}"}, [&reviews, show](const Request& request) {
    const int64_t current = reviews.current(id_in(request));
    if (current == 0 || current == id_in(request)) return show(request);
    return Response::json(OrderedJson{{"id", std::to_string(current)}}, 307)
        .with_header("Location", fmt::format("/reviews/{}", current));
  });
  const auto accept = [&](const Request& request) {
    const Noted noted(request);
    const int64_t id = id_in(request);
    return Response::json(reviews.kind_of(id).accept(id, noted.body, request.flag("dry-run")));
  };
  const auto reject = [&reviews, show](const Request& request) {
    reviews.kind_of(id_in(request)).reject(id_in(request));
    return show(request);
  };
  router.add({"POST", "/reviews/{id}/accept", Access::Token, {"dry-run"}},
             naming_successor(reviews, accept));
  router.add({"POST", "/reviews/{id}/reject"}, naming_successor(reviews, with_note(reject)));
  router.add({"DELETE", "/reviews/{id}", Access::Token, {"force"}},
             with_note([&](const Request& request) {
               reviews.kind_of(id_in(request)).withdraw(id_in(request), request.flag("force"));
               return Response::empty();
             }));
}

}  // namespace reconciler::http
