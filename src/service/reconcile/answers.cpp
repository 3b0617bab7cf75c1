#include <cmath>

#include "ranking.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/parallel.hpp"
#include "reconciler/text/distance.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::reconcile {
namespace {

constexpr size_t kSuggestions = 10;
constexpr size_t kMostSuggestionsSifted = 200;
constexpr size_t kMostPropertiesAsked = 100;
/// Fewer queries take less time than starting a thread.
constexpr size_t kQueriesPerThread = 4;

double to_hundredths(double number) { return std::round(number * 100) / 100; }

Described describe_entity(const Entity& entity) {
  Described described = {{"id", entity.id}, {"name", entity.name}};
  if (!entity.description.empty()) described["description"] = entity.description;
  return described;
}

Described describe_candidate(const Collection& collection, const Entity& entity,
                             const Candidate& candidate) {
  const match::Explanation& explanation = candidate.explanation;
  Described described = describe_entity(entity);
  const bool is_distance =
      !explanation.fields.empty() && collection.index()->model.is_distance_rule();
  described["score"] =
      to_hundredths(100 * (is_distance ? 1 - explanation.score : explanation.probability));
  described["match"] = candidate.is_match;
  described["type"].push_back(collection.type);
  Described& features = described["features"] = Described::array();
  std::map<std::string_view, double> weights;
  for (const match::FieldEvidence& field : explanation.fields) weights[field.field] += field.weight;
  for (const auto& [field, weight] : weights) {
    Described& feature = features.emplace_back();
    feature["id"] = field;
    feature["value"] = to_hundredths(weight);
  }
  return described;
}

Described results_of(const Collection& collection, const Query& query) {
  Described results = Described::array();
  const std::optional<Entity> named = collection.find(query.text);
  // A bare number may as well be a customer's as a master's, so only an IRI is sure.
  if (named && query.text.find(':') != std::string::npos) {
    const Candidate itself{named->id, {.probability = 1}, /*is_match=*/true};
    results.push_back(describe_candidate(collection, *named, itself));
    return results;
  }
  std::vector<Candidate> candidates = rank(collection, query);
  if (named && std::ranges::count(candidates, named->id, &Candidate::id) == 0) {
    if (!candidates.empty()) candidates.front().is_match = false;
    candidates.insert(candidates.begin(), {named->id, {.probability = 1}});
  }
  for (const Candidate& candidate : candidates) {
    if (results.size() == query.limit) break;
    if (const auto entity = collection.find(candidate.id))
      results.push_back(describe_candidate(collection, *entity, candidate));
  }
  return results;
}

void check_size(const nlohmann::json& items, size_t most, std::string_view what) {
  if (items.size() <= most) return;
  throw Error(Fault::TooLarge, "There are {} {}, and may be {}; send them in parts", items.size(),
              what, most);
}

Described describe_property(const Property& property) {
  return {{"id", property.id}, {"name", property.id}};
}

Described page_from(size_t cursor, const std::vector<Described>& items) {
  Described page = Described::array();
  for (size_t at = cursor; at < std::min(items.size(), cursor + kSuggestions); ++at)
    page.push_back(items[at]);
  return {{"result", std::move(page)}};
}

std::string as_html(std::string_view text) {
  std::string html;
  for (const char byte : text) {
    const bool is_markup = std::string_view("<>&\"'").find(byte) != std::string_view::npos;
    html += is_markup ? fmt::format("&#{};", static_cast<int>(byte)) : std::string(1, byte);
  }
  return html;
}

}  // namespace

Described answer_queries(const Collection& collection, const nlohmann::json& batch) {
  if (!batch.is_object()) {
    throw Error(Fault::BadInput,
                R"(queries must be an object, such as {{"q0": {{"query": "Ada"}}}})");
  }
  check_size(batch, kLargestBatch, "queries");
  std::vector<Query> queries;
  for (const auto& [name, query] : batch.items()) {
    try {
      queries.push_back(Query::parse(query, collection));
    } catch (const Error& error) {
      throw Error(error.fault(), "In query '{}': {}", name, error.what());
    }
  }
  std::vector<Described> results(queries.size());
  parallel_for(
      queries.size(), [&](size_t at) { results[at] = results_of(collection, queries[at]); },
      std::clamp<size_t>(queries.size() / kQueriesPerThread, 1, core_count()));
  Described answer = Described::object();
  auto result = results.begin();
  for (const auto& item : batch.items()) answer[item.key()]["result"] = std::move(*result++);
  return answer;
}

Described extend(const Collection& collection, const nlohmann::json& request) {
  const auto is_list_of = [&](const char* name, const auto& is_sound) {
    return request.contains(name) && request[name].is_array() &&
           std::all_of(request[name].begin(), request[name].end(), is_sound);
  };
  if (!is_list_of("ids", [](const auto& id) { return id.is_string(); }) ||
      !is_list_of("properties",
                  [](const auto& it) { return it.contains("id") && it["id"].is_string(); })) {
    throw Error(Fault::BadInput,
                R"(extend must be like {{"ids": ["1"], "properties": [{{"id": "city"}}]}})");
  }
  check_size(request["ids"], kLargestBatch, "ids");
  check_size(request["properties"], kMostPropertiesAsked, "properties");
  Described answer = {{"meta", Described::array()}, {"rows", Described::object()}};
  std::map<std::string, std::string> asked;  // The property's own id, by the caller's.
  for (const nlohmann::json& item : request["properties"]) {
    const std::string id = item["id"];
    const Property& property = collection.require(id);
    asked[id] = property.id;
    const char* remark = collection.is_withheld(property) ? " (withheld)" : "";
    answer["meta"].push_back({{"id", id}, {"name", property.id + remark}});
  }
  for (const nlohmann::json& id : request["ids"]) {
    Entity entity = collection.find(id).value_or(Entity());
    Described& row = answer["rows"][id.get<std::string>()] = Described::object();
    for (const auto& [name, property] : asked) {
      row[name] = Described::array();
      for (const std::string& value : entity.values[property])
        row[name].push_back({{"str", value}});
    }
  }
  return answer;
}

Described suggest_entities(const Collection& collection, const std::string& prefix, size_t cursor) {
  std::vector<Described> found;
  const auto add = [&](const Entity& entity) {
    found.push_back(describe_entity(entity));
    found.back()["notable"].push_back(collection.type);
  };
  const std::string typed = text::fold(prefix, {.spacing = true});
  const std::optional<Entity> named = collection.find(typed);
  if (named) add(*named);
  // A search takes no word of one or two letters as a beginning, so the names are sifted for it.
  const size_t space = typed.rfind(' ');
  std::string begun = space == typed.npos ? "" : text::fold_words(typed.substr(space + 1));
  if (text::length(begun) > 2 || search::has_digit(begun)) begun.clear();
  const size_t wanted = std::min(cursor + kSuggestions, kMostSuggestionsSifted);
  for (const std::string& id :
       begun.empty() ? collection.ids_found(typed, wanted)
                     : collection.ids_found(typed.substr(0, space), kMostSuggestionsSifted)) {
    const auto entity = named && named->id == id ? std::nullopt : collection.find(id);
    if (entity && (' ' + text::fold_words(entity->name)).find(' ' + begun) != std::string::npos)
      add(*entity);
    if (found.size() == wanted) break;
  }
  return page_from(cursor, found);
}

Described suggest_properties(const Collection& collection, const std::string& prefix,
                             size_t cursor) {
  std::vector<Described> found;
  for (const Property& property : collection.properties()) {
    const std::string names =
        text::fold_words(fmt::format("{} {}", property.id, match::name_of(property.role)));
    if (names.find(text::fold_words(prefix)) != names.npos)
      found.push_back(describe_property(property));
  }
  return page_from(cursor, found);
}

Described propose_properties(const Collection& collection, size_t limit) {
  Described properties = Described::array();
  for (const Property& property : collection.properties()) {
    if (!collection.is_withheld(property) && properties.size() < limit)
      properties.push_back(describe_property(property));
  }
  return {{"type", collection.type.at("id")}, {"properties", std::move(properties)}};
}

std::string preview(const Collection& collection, const std::string& id) {
  auto entity = collection.find(id);
  if (!entity) throw Error(Fault::NotFound, "There is nobody with the id '{}'", id);
  std::string rows;
  for (const Property& property : collection.properties()) {
    for (const std::string& value : entity->values[property.id])
      rows +=
          fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", as_html(property.id), as_html(value));
  }
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{0}</title><style>
body {{ margin: 8px; font: 13px system-ui, sans-serif; overflow-wrap: anywhere }}
h1 {{ margin: 0 0 4px; font-size: 15px }}
th {{ padding-right: 8px; color: #555; font-weight: normal; text-align: left }}
</style></head><body><h1>{0}</h1><table>
{1}</table></body></html>
)",
                     as_html(entity->name), rows);
}

}  // namespace reconciler::service::reconcile
