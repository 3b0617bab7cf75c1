#include "identity.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "reconciler/match/comparer.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::view {
namespace {

/// Whether the first has a name, and the second all of its words.
bool keeps_name(const match::Records& records, uint32_t first, uint32_t second,
                const match::Model& model) {
  std::string name;
  for (const auto& [column, role] : model.roles()) {
    const auto found = is_own_name(role) ? records.find(column) : std::nullopt;
    if (found) (name += records.cell(first, *found)) += ' ';
  }
  name = text::fold_words(name);
  const std::string content = text::fold_words(content_of(records, second, ""));
  const auto words = search::words_in(content);
  return !name.empty() && std::ranges::all_of(search::words_in(name), [&](std::string_view word) {
    return std::ranges::count(words, word) > 0;
  });
}

/// What a person keeps for life, or nobody in a household shares, can overrule all other evidence.
Likeness personal_likeness(const match::Explanation& explanation, const match::Model& model) {
  using enum match::Role;
  std::set<match::Role> differing;
  bool shares_more_than_name = false;
  for (const match::FieldEvidence& field : explanation.fields) {
    const auto role = role_of(model, field.field).value_or(Text);
    const bool is_name = is_own_name(role) || role == MiddleName || role == Gender;
    if (field.weight < 0 &&
        (field.agreement == "different" || field.agreement.ends_with("similar"))) {
      differing.insert(role);
    }
    shares_more_than_name |= field.weight > 0 && !is_name;
  }
  const bool is_born_apart = differing.contains(BirthDate);
  if (differing.contains(GivenName) &&
      (is_born_apart || differing.contains(Email) || differing.contains(Identifier))) {
    return Likeness::Stranger;
  }
  return is_born_apart && !shares_more_than_name ? Likeness::Unknown : Likeness::Same;
}

}  // namespace

bool is_own_name(match::Role role) {
  using enum match::Role;
  return role == GivenName || role == FamilyName || role == FullName || role == Name;
}

std::optional<match::Role> role_of(const match::Model& model, std::string_view field) {
  const std::string key = field_key(field);
  for (const auto& [column, role] : model.roles()) {
    if (field_key(column) == key) return role;
  }
  const size_t colon = field.rfind(": ");
  return colon == field.npos ? std::nullopt : match::parse_role(field.substr(colon + 2));
}

std::string content_of(const match::Records& records, size_t row, const std::string& id_field) {
  std::vector<std::string> values;
  for (const uint32_t column : records.columns_of(row)) {
    if (!id_field.empty() && records.columns()[column] == id_field) continue;
    std::string value = text::fold(records.cell(row, column), {true, true, true});
    if (!value.empty()) values.push_back(std::move(value));
  }
  std::ranges::sort(values);
  return fmt::to_string(fmt::join(values, "\n"));
}

std::string content_of(const state::Source& source) {
  return content_of(Batch(std::vector{source}).records(), 0, source.id_field);
}

Serials with_its_copies(state::ViewFile& file, const state::Source& source) {
  const std::string content = content_of(source);
  Serials copies;
  bool any_differs = false;
  file.sources.each_of_master(source.master, [&](state::Source&& other) {
    content_of(other) == content ? copies.push_back(other.serial) : void(any_differs = true);
  });
  return any_differs ? copies : Serials{source.serial};
}

std::vector<uint64_t> copy_keys(const Batch& batch) {
  const match::Records& records = batch.records();
  std::vector<bool> is_id(records.columns().size());
  for (const std::string& field : batch.id_fields()) {
    if (const auto column = records.find(field)) is_id[*column] = true;
  }
  std::vector<uint64_t> keys(batch.size());
  for (uint32_t row = 0; row < batch.size(); ++row) {
    for (const uint32_t column : records.columns_of(row)) {
      const std::string_view cell = table::trimmed(records.cell(row, column));
      if (!is_id[column] && !cell.empty()) keys[row] += rdf::hash_of(cell) * (2 * column + 1);
    }
  }
  return keys;
}

state::Decisions with_copies(state::Decisions decisions, const Batch& batch) {
  using state::DecisionKind::Apart;
  if (std::ranges::count(decisions, Apart, &state::Decision::kind) == 0) return decisions;
  std::unordered_map<Serial, uint64_t> key_of;  // Of the decided sources; 0 outside the batch.
  for (const state::Decision& decision : decisions) {
    for (const Serial source : decision.sources) key_of[source];
    for (const Serial source : decision.others) key_of[source];
  }
  const std::vector<uint64_t> keys = copy_keys(batch);
  std::unordered_map<uint64_t, Serials> copies;
  for (uint32_t row = 0; row < batch.size(); ++row) {
    if (key_of.contains(batch[row].serial)) copies[key_of[batch[row].serial] = keys[row]];
  }
  for (uint32_t row = 0; row < batch.size(); ++row) {
    if (keys[row] == 0 || !copies.contains(keys[row]) || key_of.contains(batch[row].serial))
      continue;
    copies[keys[row]].push_back(batch[row].serial);
  }
  const auto keys_in = [&](const Serials& side) {
    std::set<uint64_t> found;
    for (const Serial source : side) found.insert(key_of[source]);
    return found;
  };
  for (state::Decision& decision : decisions) {
    if (decision.kind != Apart) continue;
    const auto own = keys_in(decision.sources), theirs = keys_in(decision.others);
    for (const uint64_t key : own) {
      if (!theirs.contains(key))
        std::ranges::copy(copies[key], std::back_inserter(decision.sources));
    }
    for (const uint64_t key : theirs) {
      if (!own.contains(key)) std::ranges::copy(copies[key], std::back_inserter(decision.others));
    }
  }
  return decisions;
}

std::string version_of(const state::Source& source) {
  return fmt::format("{}-{:016x}", source.serial, rdf::hash_of(source.document));
}

Likeness likeness_of(state::Source old, state::Source fresh, const match::Model& model) {
  old.serial = 1;
  fresh.serial = 2;
  const Batch batch(std::vector{old, fresh});
  const uint32_t first = batch.row_of(1), second = batch.row_of(2);
  const bool has_same_name = keeps_name(batch.records(), first, second, model);
  const auto explanation = match::Comparer(batch.records(), model).explain(first, second);
  // A distance rule says only whether it would join them.
  if (model.is_distance_rule()) {
    return has_same_name || explanation.probability > 0 ? Likeness::Same : Likeness::Unknown;
  }
  const Likeness personal = personal_likeness(explanation, model);
  if (has_same_name) return personal == Likeness::Unknown ? personal : Likeness::Same;
  if (personal == Likeness::Stranger) return personal;
  double evidence = 0;
  for (const match::FieldEvidence& field : explanation.fields) evidence += field.weight;
  if (evidence != 0) return evidence > 0 ? personal : Likeness::Stranger;
  const std::string content = content_of(old);
  return content.empty() || content == content_of(fresh) ? Likeness::Same : Likeness::Unknown;
}

Corrected with_corrections(const state::Source& old, const std::string& fresh) {
  if (fresh == old.uncorrected) return {old.document};
  using Json = nlohmann::ordered_json;
  const Json before = Json::parse(old.uncorrected), after = Json::parse(old.document);
  const Json theirs = Json::parse(fresh);
  // Unordered, as the order of an object's members is no difference.
  const auto value = [](const Json& object, const std::string& name) {
    return nlohmann::json(object.value(name, Json()));
  };
  Json merged = theirs;
  bool loses_any = false;
  for (const Json* side : {&before, &after}) {
    for (const auto& item : side->items()) {
      const std::string& name = item.key();
      const auto was = value(before, name), is = value(after, name), given = value(theirs, name);
      if (is == was || is == given) continue;
      if (given != was) {
        loses_any = true;
      } else if (after.contains(name)) {
        merged[name] = after[name];
      } else {
        merged.erase(name);
      }
    }
  }
  return {merged == theirs ? fresh : merged.dump(), loses_any};
}

}  // namespace reconciler::service::view
