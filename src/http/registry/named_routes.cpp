#include "common.hpp"
#include "reconciler/service/registry/inspection.hpp"
#include "reconciler/service/registry/named_merge.hpp"

namespace reconciler::http {
namespace {

constexpr BodyRule kListBody = {.limit = 16 * kMiB, .growth = 24};

service::NamedOptions named_options(const Request& request) {
  return {request.flag("dry-run"), request.flag("confirm"), request.text("profile").value_or("")};
}

Response merge_one(service::Registry& registry, const Request& request) {
  const service::NamedOptions options = named_options(request);
  const Noted noted(request);
  const auto entry = service::merge_named(registry, service::read_named_merge(noted.body), options);
  if (!entry) return Response::json(OrderedJson{{"state", "nothing-to-do"}});
  const bool is_held = entry->status == state::Status::Held;
  if (count_name(*entry) == "merged" || (is_held && options.dry_run))
    return Response::json(service::describe(*entry));
  const auto& [reason, message] = entry->note;
  if (reason == "store" || entry->status == state::Status::Incomplete)
    throw Error(Fault::Store, "{}", message);
  const int status = reason == "unknown" || reason == "value" ? 400 : 409;
  nlohmann::json answer =
      error_json(status, fmt::format("Not merged ({}). {}{}", reason, message,
                                     is_held ? " If they are the same, add ?confirm." : ""));
  answer["errors"][0]["code"] = answer["reason"] = reason;
  return Response::json(answer, status);
}

Response list_profiles(const merge::Profiles& profiles) {
  OrderedJson described = OrderedJson::array();
  for (const merge::Profile& profile : profiles) {
    described.push_back(
        {{"name", profile.name.empty() ? "default" : profile.name},
         {"class", profile.type.name()},
         {"key_check", profile.scheme->facts.name},
         {"key_field", profile.key_path.empty() ? "" : profile.key_path[0].name()}});
  }
  return Response::json(OrderedJson{{"profiles", described}});
}

}  // namespace

void add_named_routes(Router& router, service::Registry& registry) {
  router.add({"POST", "/merges", Access::Token, {"dry-run", "confirm", "profile"}},
             [&](const Request& request) { return merge_one(registry, request); });
  router.add({.method = "POST",
              .path = "/merges/list",
              .parameters = {"dry-run", "confirm", "profile", "note"},
              .body = kListBody},
             [&](const Request& request) {
               const Noted noted(request.text("note"));
               const auto merges = service::read_named_list(request.body, "the list");
               return job_accepted(registry.jobs,
                                   service::submit_named(registry, merges, named_options(request)));
             });
  router.add({"POST", "/inspections", Access::Token, {"profile"}}, [&](const Request& request) {
    return job_accepted(registry.jobs,
                        service::submit_inspection(registry, request.text("profile").value_or("")));
  });
  router.add({"GET", "/profiles"},
             [&](const Request&) { return list_profiles(registry.options.profiles); });
}

}  // namespace reconciler::http
