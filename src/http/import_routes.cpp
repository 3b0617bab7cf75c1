#include "import_routes.hpp"

#include "reconciler/service/tables/appetite.hpp"
#include "reconciler/service/view/imports.hpp"
#include "registry/common.hpp"
#include "table_files.hpp"

namespace reconciler::http {
namespace {

namespace view = service::view;
using view::SingleView;

constexpr BodyRule kSourcesBody = {
    .limit = 1024 * kMiB, .on_disk = true, .growth = service::kToStoreSources.per_byte};

bool is_object_of_texts(const nlohmann::json& json) {
  return json.is_object() && std::ranges::all_of(json, &nlohmann::json::is_string);
}

std::map<std::string, std::string> mapping_in(const Request& request) {
  const auto mapping =
      nlohmann::json::parse(request.text("mapping").value_or("{}"), nullptr, false);
  if (is_object_of_texts(mapping)) return mapping;
  throw Error(Fault::WrongCall, R"(mapping must be JSON, as in {{"Town": "City"}})");
}

OrderedJson describe_receipt(const view::Receipt& receipt) {
  OrderedJson answer = {{"import", service::id_or_null(receipt.import)}};
  answer.update(OrderedJson(receipt.counts));
  answer["mapping"] = view::describe_mapping(receipt.mapping);
  answer["sources"] = OrderedJson::array();
  for (const auto& [id, change, master, is_doubtful] : receipt.records) {
    OrderedJson record = {{"_id", id}, {"master", service::id_or_null(master)}};
    if (receipt.import == 0) {
      record.update({{"change", view::kChanges(change)}, {"doubtful", is_doubtful}});
    }
    answer["sources"].push_back(std::move(record));
  }
  return answer;
}

Response post_sources(SingleView& single, const Request& request) {
  table::ReadOptions reading = table::parse_read_options(request.query);
  reading.most_inflated_bytes = kSourcesBody.limit;
  const auto mapping = mapping_in(request);
  for (const auto& [column, field] : mapping) reading.named.push_back(column);
  if (const auto id = request.text("id")) reading.named.push_back(*id);
  const InputFile body(request.body_file);
  const auto source = std::make_shared<table::Source>(body, "The body", reading);
  const view::Receipt receipt =
      view::put_sources(single, {.source = source,
                                 .id_field = request.text("id").value_or(""),
                                 .system = request.text("system").value_or(""),
                                 .mapping = mapping,
                                 .overwrite = request.flag("overwrite"),
                                 .dry_run = request.flag("dry-run"),
                                 .ticket = request.text("ticket").value_or(""),
                                 .set_aside = request.set_aside});
  OrderedJson answer = describe_receipt(receipt);
  describe_reading(source->origin(), receipt.warnings, answer);
  return Response::json(answer);
}

Response page_of_imports(SingleView& single, const Request& request) {
  auto imports = view::list_imports(
      single, request.integer("before", 1, INT64_MAX).value_or(INT64_MAX), page_size(request) + 1);
  OrderedJson page =
      page_of("/imports", "imports", std::move(imports), request, "before", view::describe_import);
  page["running"] = single.running_imports.describe();
  return Response::json(page);
}

Response change_mapping(SingleView& single, const Request& request) {
  const Noted noted(request);
  const nlohmann::json& body = noted.body;
  if (!is_object_of_texts(body) || !body.contains("column") || !body.contains("field") ||
      body.size() != 2 + body.count("system")) {
    throw Error(Fault::BadInput,
                R"(The body must be {{"system": NAME, "column": NAME, "field": NAME}})");
  }
  view::correct_mapping(single, {body.value("system", ""), body["column"], body["field"]});
  return Response::empty();
}

}  // namespace

void add_import_routes(Router& router, SingleView& single) {
  const auto options =
      with_read_options({"id", "system", "mapping", "overwrite", "dry-run", "ticket"});
  router.add({"POST", "/sources", Access::Token, options, false, kSourcesBody},
             [&](const Request& request) { return post_sources(single, request); });
  router.add({"GET", "/imports", Access::Token, {"before", "limit"}},
             [&](const Request& request) { return page_of_imports(single, request); });
  router.add({"POST", "/imports/{id}/undo"}, with_note([&](const Request& request) {
               return job_accepted(single.work.jobs, view::submit_undo(single, id_in(request)));
             }));
  router.add({"DELETE", "/running-imports/{ticket}"}, [&](const Request& request) {
    single.running_imports.cancel(request.path.at("ticket"));
    return Response::empty();
  });
  router.add({"POST", "/mapping"},
             [&](const Request& request) { return change_mapping(single, request); });
}

}  // namespace reconciler::http
