#include "common.hpp"
#include "reconciler/service/registry/history.hpp"
#include "reconciler/service/registry/undo.hpp"
#include "reconciler/service/work/history.hpp"

namespace reconciler::http {
namespace {

std::string key_in(service::Registry& registry, const Request& request) {
  const auto text = request.text("key");
  const auto key = profile_in(registry, request).scheme->key_of(text.value_or(""));
  if (text && !key) throw Error(Fault::WrongCall, "key is empty or a placeholder");
  return key.value_or("");
}

rdf::Term iri_in(const Request& request) {
  const auto text = request.text("iri");
  return text ? rdf::Term::named(*text) : rdf::Term();
}

Response search_merges(service::Registry& registry, const Request& request) {
  state::Search search{.key = key_in(registry, request), .iri = iri_in(request)};
  if (const auto kind = request.text("kind"); kind && !(search.kind = state::kKinds.find(*kind))) {
    throw Error(Fault::WrongCall, "kind must be merge, late-links, late-node or undo");
  }
  search.job = request.integer("job", 1, INT64_MAX).value_or(0);
  // An IRI or a job says which profile is meant.
  if (request.text("profile") || (!search.iri && search.job == 0))
    search.profile = profile_in(registry, request).name;
  search.since = time_in(request, "since").value_or(search.since);
  search.until = time_in(request, "until").value_or(search.until);
  search.before = request.integer("before", 0, INT64_MAX).value_or(search.before);
  search.limit = page_size(request) + 1;
  return Response::json(page_of(
      "/merges", "merges", service::find_merges(registry, search), request, "before",
      [](const auto& entry) { return service::describe(entry, service::Detail::Summary); }));
}

state::EventSearch event_search(service::Registry& registry, const Request& request) {
  state::EventSearch search{.actor = request.text("actor").value_or(""),
                            .action = request.text("action").value_or("")};
  if (request.text("profile")) search.profile = profile_in(registry, request).name;
  if (request.text("key") || request.text("iri") || request.text("source")) {
    search.about = service::concern_of(registry, profile_in(registry, request),
                                       key_in(registry, request), iri_in(request));
    if (const auto source = request.text("source")) search.about->sources = {*source};
  }
  search.since = time_in(request, "since").value_or(search.since);
  search.until = time_in(request, "until").value_or(search.until);
  return search;
}

Response list_events(service::Registry& registry, const Request& request) {
  state::EventSearch search = event_search(registry, request);
  search.before = request.integer("before", 0, INT64_MAX).value_or(search.before);
  search.limit = page_size(request) + 1;
  return Response::json(page_of("/history", "events", service::find_events(registry.work, search),
                                request, "before",
                                [](const auto& event) { return service::describe(event); }));
}

Response export_history(service::Registry& registry, const Request& request) {
  const std::string format = request.text("format").value_or("jsonl");
  if (format != "jsonl" && format != "csv")
    throw Error(Fault::WrongCall, "format must be jsonl or csv");
  const bool csv = format == "csv";
  return Response::stream(
             csv ? "text/csv; charset=utf-8" : "application/x-ndjson",
             [&registry, csv, search = event_search(registry, request)](const Sink& sink) {
               service::export_events(registry.work, search, csv, sink);
             })
      .with_header("Content-Disposition",
                   fmt::format(R"(attachment; filename="history.{}")", format));
}

Response resolve_iri(service::Registry& registry, const Request& request) {
  const rdf::Term iri = iri_in(request);
  if (iri.value().empty()) throw Error(Fault::WrongCall, "iri is missing");
  const service::Resolution resolution = service::resolve(registry, iri);
  OrderedJson merges = OrderedJson::array();
  for (const int64_t id : resolution.merges) merges.push_back(std::to_string(id));
  return Response::json(OrderedJson{
      {"iri", resolution.living.name()}, {"retired", !merges.empty()}, {"merges", merges}});
}

Response erase_person(service::Registry& registry, const Request& request) {
  const std::string key = key_in(registry, request);
  const rdf::Term iri = iri_in(request);
  if (key.empty() && !iri) throw Error(Fault::WrongCall, "Name the person with key or iri");
  return Response::json(OrderedJson{
      {"erased", service::erase_history(registry, profile_in(registry, request), key, iri)}});
}

Response show_activity(service::Registry& registry, const Request& request) {
  const state::Time today = state::now() / state::kDay * state::kDay;
  const state::Time first =
      today - (request.integer("days", 1, 366).value_or(30) - 1) * state::kDay;
  auto [merged, held] = service::activity_since(registry, profile_in(registry, request), first);
  OrderedJson days = OrderedJson::array();
  for (state::Time day = first; day <= today; day += state::kDay) {
    days.push_back({{"day", state::iso_text(day).substr(0, 10)},
                    {"merged", merged[day].in_effect},
                    {"undone", merged[day].undone},
                    {"held", held[day]}});
  }
  return Response::json(OrderedJson{{"days", days}});
}

}  // namespace

void add_audit_routes(Router& router, service::Registry& registry) {
  router.add({"GET",
              "/merges",
              Access::Token,
              {"key", "iri", "job", "since", "until", "kind", "before", "limit", "profile"}},
             [&](const Request& request) { return search_merges(registry, request); });
  router.add({"GET", "/merges/{id}"}, [&](const Request& request) {
    return Response::json(service::describe(service::find_merge(registry, id_in(request))));
  });
  router.add({"POST", "/merges/{id}/undo", Access::Token, {"dry-run", "force"}},
             with_note([&](const Request& request) {
               return Response::json(service::describe(service::undo_merge(
                   registry, id_in(request),
                   {.dry_run = is_dry_run(request), .force = request.flag("force")})));
             }));
  router.add({"GET", "/resolve", Access::Token, {"iri"}},
             [&](const Request& request) { return resolve_iri(registry, request); });
  router.add(
      {"GET",
       "/history",
       Access::Token,
       {"key", "iri", "source", "actor", "action", "since", "until", "before", "limit", "profile"}},
      [&](const Request& request) { return list_events(registry, request); });
  router.add({"GET",
              "/export/history",
              Access::Token,
              {"key", "iri", "source", "actor", "action", "since", "until", "format", "profile"}},
             [&](const Request& request) { return export_history(registry, request); });
  router.add({"DELETE", "/history", Access::Admin, {"key", "iri", "profile"}},
             with_note([&](const Request& request) { return erase_person(registry, request); }));
  router.add({"GET", "/activity", Access::Token, {"days", "profile"}},
             [&](const Request& request) { return show_activity(registry, request); });
}

}  // namespace reconciler::http
