// Single things as the API shows them.

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "../matching.hpp"
#include "catalog.hpp"
#include "golden.hpp"
#include "identity.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/view/imports.hpp"
#include "reconciler/service/view/reading.hpp"

namespace reconciler::service::view {
namespace {

using Shown = nlohmann::ordered_json;

/// A huge master shows the evidence for this many sources, each against as many, and this many of
/// its latest decisions.
constexpr size_t kMostExplained = 50;

Shown origins_of(const Golden& golden) {
  Shown origins = Shown::object();
  for (const auto& [key, value] : golden.values()) {
    Shown& origin = origins[value.field];
    origin = {{"value", fmt::to_string(fmt::join(value.texts, "; "))}, {"sources", Shown::array()}};
    for (const uint32_t row : value.origins) origin["sources"].push_back(golden.batch().id(row));
    if (value.pin != 0) origin["pin"] = id_or_null(value.pin);
  }
  return origins;
}

Shown reasons_of(const Golden& golden, const Serials& unmerged, const match::Model& model,
                 const match::Settings& settings) {
  const std::set<Serial> matched(unmerged.begin(), unmerged.end());
  const Batch& batch = golden.batch();
  const match::Comparer comparer(batch.records(), model, settings);
  const auto compared =
      std::span(golden.rows()).first(std::min<size_t>(batch.size(), kMostExplained));
  Shown reasons = Shown::array();
  for (const uint32_t row : golden.rows()) {
    Shown reason = {{"source", batch.id(row)}, {"system", batch.system(row)}, {"reason", "alone"}};
    if (batch.size() > 1)
      reason["reason"] = matched.contains(batch[row].serial) ? "match" : "decision";
    if (batch.size() > 1 && reasons.size() < kMostExplained) {
      Rows others;
      std::ranges::remove_copy(compared, std::back_inserter(others), row);
      reason.update(describe_evidence(comparer.explain({&row, 1}, others)));
    }
    reasons.push_back(std::move(reason));
  }
  return reasons;
}

}  // namespace

state::Source require_source(state::ViewFile& file, std::string_view id) {
  auto source = file.sources.find(id);
  if (!source) throw Error(Fault::NotFound, "There is no source '{}'", id);
  return std::move(*source);
}

int64_t require_master(state::ViewFile& file, int64_t id) {
  const int64_t living = file.masters.resolve(id);
  if (living == 0) throw Error(Fault::NotFound, "There is no master {}", id);
  return living;
}

std::string require_field(state::ViewFile& file, std::string_view name) {
  const std::vector<std::string> fields = file.sources.fields();
  const auto found = std::ranges::find(fields, field_key(name), field_key);
  if (found != fields.end()) return *found;
  for (const state::Column& column : file.columns.list()) {
    if (field_key(column.name) == field_key(name)) return column.field;
  }
  throw Error(Fault::WrongCall, "No source has a field '{}'; the fields are: {}", name,
              fmt::join(fields, ", "));
}

std::string describe_source(const state::Source& source) {
  return fmt::format(R"({{"_id":{},"system":{},"master":"{}","version":"{}","source":{}}})",
                     Shown(source.id).dump(), Shown(source.system).dump(), source.master,
                     version_of(source), source.document);
}

std::string describe_master(SingleView& view, int64_t id) {
  const auto catalog = view.catalog();
  if (!catalog) throw Error(Fault::NotFound, "There is no master {}", id);
  state::ViewFile& file = view.reader;
  std::string text;
  file.database.transaction([&] {
    const Golden golden(file, catalog->rules, require_master(file, id));
    state::Decisions decisions =
        file.decisions.naming(file.masters.members(golden.id()), kMostExplained);
    decisions.insert(decisions.end(), golden.pins().begin(), golden.pins().end());
    Shown more = {{"origins", origins_of(golden)},
                  {"reasons", reasons_of(golden, file.decisions.unmerged_in(golden.id()),
                                         catalog->model, view.settings)},
                  {"decisions", Shown::array()}};
    for (const state::Decision& decision : decisions) {
      more["decisions"].push_back(describe_decision(file, decision));
    }
    text = golden.json(more);
  });
  return text;
}

Shown describe_decision(state::ViewFile& file, const state::Decision& decision) {
  const auto ids_of = [&](const Serials& serials) {
    Shown ids = Shown::array();
    for (const Serial serial : serials) {
      if (const auto source = file.sources.find(serial)) ids.push_back(source->id);
    }
    return ids;
  };
  const bool is_pin = decision.kind == state::DecisionKind::Pin;
  Shown described = {{"id", id_or_null(decision.id)},
                     {"kind", state::kDecisionKinds(decision.kind)},
                     {"created", state::iso_text(decision.created)},
                     {"review", id_or_null(decision.review)},
                     {"sources", ids_of(decision.sources)},
                     {"others", ids_of(decision.others)},
                     {"master", id_or_null(file.masters.resolve(decision.master))},
                     {"field", is_pin ? Shown(decision.field) : Shown()},
                     {"value", is_pin ? Shown::parse(decision.value) : Shown()}};
  described.update(describe(decision.by));
  return described;
}

void write_plan(SingleView& view, int64_t job, const state::Slice& slice, const table::Sink& sink) {
  int64_t after = slice.after;
  for (int64_t count = 0; count < slice.limit; ++count) {
    const auto planned = view.reader.plans.next(job, after);
    if (!planned) return;
    std::vector<std::string> sources;
    for (const auto& [serial, master] : planned->sources) {
      auto source = view.reader.sources.find(serial);
      if (!source) continue;
      source->master = master;
      sources.push_back(describe_source(*source));
    }
    sink(fmt::format("{{\"id\":\"{}\",\"master\":{},\"sources\":[{}]}}\n", planned->id,
                     id_or_null(planned->master).dump(), fmt::join(sources, ",")));
    after = planned->id;
  }
}

Shown describe_view(SingleView& view) {
  Shown described = {{"sources", view.reader.tally().sources},
                     {"masters", view.reader.masters.count()},
                     {"fields", view.reader.sources.fields()},
                     {"mapping", describe_mapping(view.reader.columns.list())},
                     {"model", nullptr}};
  if (const auto catalog = view.catalog()) {
    described["model"] = {{"learned_from", catalog->model.learned_from()},
                          {"roles", describe_roles(catalog->model)},
                          {"outdated", catalog->is_stand_in},
                          {"report", Shown::parse(view.reader.report())}};
  }
  return described;
}

}  // namespace reconciler::service::view
