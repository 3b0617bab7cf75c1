#include "common.hpp"
#include "reconciler/base/random.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/rdf/writer.hpp"
#include "reconciler/service/registry/delta.hpp"
#include "reconciler/service/registry/graph_names.hpp"

namespace reconciler::http {
namespace {

constexpr BodyRule kRdfBody = {
    .limit = 256 * kMiB, .on_disk = true, .growth = 4, .growth_per_line = 400};

store::EmbeddedStore& require_embedded(store::EmbeddedStore* embedded) {
  if (embedded == nullptr) {
    throw Error(Fault::NotFound, "/data is only for the embedded store; use the SPARQL endpoint");
  }
  return *embedded;
}

rdf::Quads read_posted_rdf(const Request& request) {
  const auto syntax = rdf::syntax_named(request.media_type());
  if (!syntax) {
    throw Refusal(415,
                  "Content-Type must be application/n-quads, application/trig, text/turtle or "
                  "application/n-triples");
  }
  return rdf::read_all({.bytes = request.body,
                        .syntax = *syntax,
                        .name = "The body",
                        .blank_prefix = fmt::format("p{}_", random_hex(8))});
}

Response show_graph_names(service::Registry& registry, const Request& request) {
  constexpr size_t kMostGraphs = 1000;
  const nlohmann::json body = request.json();
  if (!body.is_array() || body.size() > kMostGraphs ||
      !std::ranges::all_of(body, &nlohmann::json::is_string)) {
    throw Error(Fault::BadInput, "The body must be a list of up to {} IRIs", kMostGraphs);
  }
  rdf::Terms graphs;
  for (const std::string iri : body) {
    if (rdf::is_absolute_iri(iri)) graphs.push_back(rdf::Term::iri(iri));
  }
  merge::sort_unique(graphs);
  const auto names = service::name_graphs(registry.store, profile_in(registry, request), graphs);
  OrderedJson answer = OrderedJson::object();
  for (size_t index = 0; index < graphs.size(); ++index) {
    answer[graphs[index].name()] = {{"organisation", names[index].organisation},
                                    {"name", names[index].name}};
  }
  return Response::json(answer);
}

}  // namespace

void add_data_routes(Router& router, service::Registry& registry, service::DeltaWorker& deltas,
                     store::EmbeddedStore* embedded) {
  router.add({"GET", "/store"}, [&registry, embedded](const Request&) {
    return Response::json(
        embedded ? OrderedJson{{"kind", "embedded"}}
                 : OrderedJson{{"kind", "sparql"}, {"endpoint", registry.store.address()}});
  });
  router.add({"POST", "/graph-names", Access::Viewer, {"profile"}},
             [&](const Request& request) { return show_graph_names(registry, request); });
  router.add({"GET", "/data", Access::Admin}, [embedded](const Request&) {
    return Response::stream("application/n-quads",
                            [&store = require_embedded(embedded)](const Sink& sink) {
                              rdf::Writer writer(rdf::Syntax::NQuads, sink);
                              store.each([&](const rdf::Quad& quad) { writer.write(quad); });
                              writer.finish();
                            });
  });
  router.add({.method = "POST", .path = "/data", .access = Access::Admin, .body = kRdfBody},
             [&registry, &deltas, embedded](const Request& request) {
               store::EmbeddedStore& store = require_embedded(embedded);
               const rdf::Change change{read_posted_rdf(request)};
               const rdf::Terms resources = service::triggered_by(change.add, registry);
               if (!resources.empty()) deltas.require_room(1);
               store.apply(change);
               registry.directories.notice(change.add);
               if (!resources.empty()) deltas.enqueue(resources);
               return Response::json(OrderedJson{{"quads", change.add.size()}},
                                     resources.empty() ? 200 : 202);
             });
}

}  // namespace reconciler::http
