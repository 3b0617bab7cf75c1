#include "reconciler/http/single_view_routes.hpp"

#include <fmt/ranges.h>

#include "import_routes.hpp"
#include "reconciler/service/registry/lookalikes.hpp"
#include "reconciler/service/view/reading.hpp"
#include "reconciler/service/view/writing.hpp"
#include "registry/common.hpp"
#include "table_files.hpp"

namespace reconciler::http {
namespace {

namespace view = service::view;
using view::SingleView;

Response json_text(std::string text) { return Response::text(std::move(text), "application/json"); }

Response correct_source(SingleView& single, const Request& request) {
  const auto version = request.text("version");
  if (!version) throw Error(Fault::WrongCall, "Give the version of the source that was edited");
  return json_text(view::correct_source(single, request.path.at("id"), *version, request.body));
}

Response list_masters(SingleView& single, const Request& request) {
  view::Search search{request.query, request.text("q").value_or(""),
                      request.integer("after", 0, INT64_MAX).value_or(0), page_size(request)};
  for (const char* name : {"q", "after", "limit"}) search.filters.erase(name);
  const view::Found found = view::find_masters(single, search);
  const OrderedJson next = found.next == 0
                               ? OrderedJson()
                               : OrderedJson(next_page("/masters", request, "after", found.next));
  return json_text(
      fmt::format(R"({{"masters":[{}],"next":{}}})", fmt::join(found.masters, ","), next.dump()));
}

Response show_master(SingleView& single, const Request& request) {
  const int64_t living = view::require_master(single.reader, id_in(request));
  if (living == id_in(request)) return json_text(view::describe_master(single, living));
  // A merge can be withdrawn, so no client may remember the redirect.
  return Response::json(OrderedJson{{"_id", std::to_string(living)}}, 308)
      .with_header("Location", fmt::format("/masters/{}", living))
      .with_header("Cache-Control", "no-store");
}

Response merge_into_master(SingleView& single, const Request& request) {
  const Noted noted(request);
  const nlohmann::json& body = noted.body;
  const nlohmann::json other = body.value("master", nlohmann::json());
  const auto id =
      other.is_string() ? nlohmann::json::parse(other.get<std::string>(), nullptr, false) : other;
  if (!id.is_number_integer() || body.size() != 1) {
    throw Error(Fault::BadInput, R"(The body must be {{"master": ID}})");
  }
  const int64_t survivor = view::merge_masters(single, id_in(request), id);
  // The answer has every source, so it soon takes longer than the merge.
  if (request.header("prefer").find("return=minimal") != std::string::npos)
    return Response::empty();
  return json_text(view::describe_master(single, survivor));
}

Response pin_master_value(SingleView& single, const Request& request) {
  const Noted noted(request);
  const nlohmann::json& body = noted.body;
  if (body.size() != 2 || !body.contains("value") || !body.contains("field") ||
      !body["field"].is_string()) {
    throw Error(Fault::BadInput, R"(The body must be {{"field": NAME, "value": VALUE}})");
  }
  const int64_t master =
      view::pin_value(single, id_in(request), body["field"].get<std::string>(), body["value"]);
  return json_text(view::describe_master(single, master));
}

Response list_decisions(SingleView& single, const Request& request) {
  auto decisions = single.reader.decisions.list(request.integer("after", 0, INT64_MAX).value_or(0),
                                                page_size(request) + 1);
  return Response::json(page_of(
      "/decisions", "decisions", std::move(decisions), request, "after",
      [&](const auto& decision) { return view::describe_decision(single.reader, decision); }));
}

Response stream_sweep_plan(SingleView& single, const Request& request) {
  const int64_t job = single.work.jobs.find(id_in(request)).id;
  const state::Slice slice{request.integer("after", 0, INT64_MAX).value_or(0),
                           request.integer("limit", 1, INT64_MAX).value_or(INT64_MAX)};
  return Response::stream("application/x-ndjson", [&single, job, slice](const Sink& sink) {
    view::write_plan(single, job, slice, sink);
  });
}

void add_export_route(Router& router, SingleView& single, const std::string& name,
                      decltype(view::export_masters)* write) {
  router.add({"GET", "/export/" + name, Access::Token, {"format"}},
             [&single, name, write](const Request& request) {
               const std::string format = request.text("format").value_or("jsonl");
               if (format != "jsonl" && format != "csv" && format != "xlsx") {
                 throw Error(Fault::WrongCall, "format must be jsonl, csv or xlsx");
               }
               const bool csv = format != "jsonl";
               // What a browser saves goes to a spreadsheet, which needs the mark for accents.
               const bool has_mark = format == "csv" && request.header("accept").starts_with(
                                                            "text/html,application/xhtml+xml");
               const auto produce = [&single, write, csv, has_mark](const Sink& sink) {
                 if (has_mark) sink("\xEF\xBB\xBF");
                 write(single, csv ? view::ExportFormat::Csv : view::ExportFormat::JsonLines, sink);
               };
               const auto workbook = [&](const Sink& sink) {
                 write_made(table::Form::Workbook, produce, sink);
               };
               return (format == "xlsx"
                           ? workbook_answer(workbook)
                           : Response::stream(
                                 csv ? "text/csv; charset=utf-8" : "application/x-ndjson", produce))
                   .with_header("Content-Disposition",
                                fmt::format(R"(attachment; filename="{}.{}")", name, format));
             });
}

void add_source_routes(Router& router, SingleView& single) {
  router.add({"PUT", "/sources/{id}", Access::Token, {"version"}},
             [&](const Request& request) { return correct_source(single, request); });
  router.add({"GET", "/sources/{id}"}, [&](const Request& request) {
    return json_text(
        view::describe_source(view::require_source(single.reader, request.path.at("id"))));
  });
  router.add({"DELETE", "/sources/{id}", Access::Admin, {"erase"}},
             with_note([&](const Request& request) {
               view::delete_source(single, request.path.at("id"), request.flag("erase"));
               return Response::empty();
             }));
  router.add({"POST", "/sources/{id}/take-out"}, with_note([&](const Request& request) {
               return json_text(
                   view::describe_master(single, view::take_out(single, request.path.at("id"))));
             }));
}

void add_master_routes(Router& router, SingleView& single) {
  router.add({"GET", "/masters", Access::Token, {"q", "after", "limit"}, /*any_parameters=*/true},
             [&](const Request& request) { return list_masters(single, request); });
  router.add({"GET", "/masters/{id}"},
             [&](const Request& request) { return show_master(single, request); });
  router.add({"POST", "/masters/{id}/merge"},
             [&](const Request& request) { return merge_into_master(single, request); });
  router.add({"POST", "/masters/{id}/pin"},
             [&](const Request& request) { return pin_master_value(single, request); });
  router.add({"POST", "/lookup", Access::Viewer, {"limit"}}, [&](const Request& request) {
    const auto masters =
        view::look_up(single, request.body, request.integer("limit", 1, 100).value_or(10));
    return json_text(fmt::format(R"({{"masters":[{}]}})", fmt::join(masters, ",")));
  });
}

}  // namespace

void add_single_view_routes(Router& router, SingleView& single) {
  add_import_routes(router, single);
  add_source_routes(router, single);
  add_master_routes(router, single);
  add_export_route(router, single, "masters", view::export_masters);
  add_export_route(router, single, "sources", view::export_sources);
  router.add({"GET", "/decisions", Access::Token, {"after", "limit"}},
             [&](const Request& request) { return list_decisions(single, request); });
  router.add({"DELETE", "/decisions/{id}"}, with_note([&](const Request& request) {
               view::withdraw_decision(single, id_in(request));
               return Response::empty();
             }));
  router.add({"POST", "/sweep", Access::Token, {"dry-run"}}, with_note([&](const Request& request) {
               return job_accepted(single.work.jobs,
                                   view::submit_sweep(single, is_dry_run(request), "request"));
             }));
  router.add({"GET", "/sweep/{id}/plan", Access::Token, {"after", "limit"}},
             [&](const Request& request) { return stream_sweep_plan(single, request); });
  router.add({"GET", "/single-view"},
             [&](const Request&) { return Response::json(view::describe_view(single)); });
}

void add_lookalike_routes(Router& router, service::Registry& registry) {
  router.add({"POST", "/look-alikes", Access::Token, {"dry-run"}}, [&](const Request& request) {
    return job_accepted(registry.jobs, service::submit_lookalikes(registry, is_dry_run(request)));
  });
}

}  // namespace reconciler::http
