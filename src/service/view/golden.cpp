#include "golden.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "catalog.hpp"
#include "reconciler/service/registry/describe.hpp"

namespace reconciler::service::view {
namespace {

/// The place of a field such as `name.first`: nested as far as the master is.
nlohmann::ordered_json& place_of(nlohmann::ordered_json& node, std::string_view field) {
  for (const auto& item : node.items()) {
    const std::string name = field_key(item.key());
    if (name == field_key(field)) return item.value();
    const size_t dot = field.find('.');
    if (dot == std::string_view::npos || name != field_key(field.substr(0, dot))) continue;
    const std::string_view rest = field.substr(dot + 1);
    if (item.value().is_object()) return place_of(item.value(), rest);
    for (size_t index = 0; item.value().is_array() && index < item.value().size(); ++index) {
      if (rest == std::to_string(index)) return item.value()[index];
    }
  }
  return node[std::string(field)];
}

}  // namespace

Golden::Stored::Stored(state::ViewFile& file, int64_t id) : pins(file.decisions.pins_of(id)) {
  file.sources.each_of_master(
      id, [&](state::Source&& source) { sources.push_back(std::move(source)); });
}

Golden::Golden(Stored stored, const match::MasterRules& rules)
    : batch_(std::move(stored.sources)), pins_(std::move(stored.pins)) {
  Rows rows(batch_.size());
  std::iota(rows.begin(), rows.end(), 0);
  const std::vector id_fields(batch_.id_fields().begin(), batch_.id_fields().end());
  master_ = golden::MasterBuilder(batch_.records(), rules, id_fields).build(rows);
}

std::map<std::string, Golden::Value> Golden::values() const {
  std::map<std::string, Value> values;
  for (const golden::MasterField& field : master_.fields) {
    const std::string& name = batch_.records().columns()[field.column];
    for (const golden::MasterValue& chosen : field.values) {
      Value& value = values.try_emplace(field_key(name), Value{name}).first->second;
      value.texts.push_back(chosen.text);
      value.origins.insert(value.origins.end(), chosen.origins.begin(), chosen.origins.end());
    }
  }
  for (const state::Decision& pin : pins_) {
    values[field_key(pin.field)] = {pin.field, {pinned_text(pin)}, {}, pin.id};
  }
  return values;
}

std::string Golden::values_json() const {
  std::string chosen = golden::master_json(batch_.records(), master_);
  if (pins_.empty()) return chosen;
  auto pinned = nlohmann::ordered_json::parse(chosen);
  for (const state::Decision& pin : pins_) {
    place_of(pinned, pin.field) = nlohmann::ordered_json::parse(pin.value);
  }
  return pinned.dump();
}

std::string Golden::json() const {
  std::string text = fmt::format(R"({{"_id":"{}","master":{},"sources":[)", id(), values_json());
  for (const uint32_t row : rows()) (text += batch_.records().document(row).value()) += ',';
  text.back() = ']';
  return text += '}';
}

std::string Golden::json(const nlohmann::ordered_json& more) const {
  std::string text = json();
  text.back() = ',';
  return text += table::trimmed(json_line(more)).substr(1);
}

}  // namespace reconciler::service::view
