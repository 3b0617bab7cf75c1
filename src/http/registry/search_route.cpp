#include "common.hpp"
#include "reconciler/http/search_routes.hpp"
#include "reconciler/service/registry/search.hpp"

namespace reconciler::http {

void add_search_route(Router& router, service::Registry& registry,
                      const match::Settings& matching) {
  router.add({"GET", "/search", Access::Token, {"q", "limit", "profile"}},
             [&registry, nicknames = matching.nicknames](const Request& request) {
               const size_t limit = request.integer("limit", 1, 200).value_or(20);
               return Response::json(
                   service::search_registry(registry, profile_in(registry, request),
                                            {request.text("q").value_or(""), limit, nicknames}));
             });
}

}  // namespace reconciler::http
