#include "reconciler/match/model.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/constants.hpp"
#include "model/estimation.hpp"
#include "reconciler/base/error.hpp"

namespace reconciler::match {

using Json = nlohmann::json;

// The JSON library finds these by their arguments' namespace.

void to_json(Json& json, Role role) { json = name_of(role); }

void from_json(const Json& json, Role& role) {
  const auto parsed = parse_role(json.get<std::string>());
  if (!parsed) throw Error(Fault::BadInput, "The model has a role that does not exist");
  role = *parsed;
}

/// Hashes and counts in turn, by hash.
void to_json(Json& json, const HashCounts& counts) {
  std::vector<std::pair<uint64_t, uint32_t>> sorted;
  counts.each([&](uint64_t hash, uint32_t count) { sorted.emplace_back(hash, count); });
  std::ranges::sort(sorted);
  json = Json::array();
  for (const auto& [hash, count] : sorted) {
    json.push_back(hash);
    json.push_back(count);
  }
}

void from_json(const Json& json, HashCounts& counts) {
  for (size_t i = 0; i < json.size(); i += 2)
    json.at(i + 1).get_to(counts[json.at(i).get<uint64_t>() | 1]);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnRole, column, role)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DistanceRule, weights, threshold, discriminator)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reading, columns, piece, date_order)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dependence, parent, implied, follows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeyPart, field, kind, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Field, name, role, readings, siblings, counts, word_counts,
                                   filled, variety, match, chance, proven, coincidence,
                                   kept_by_branches, changed_by_branches, dependences, is_idle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameters, roles, records, fields, key_rules, match_odds,
                                   kin_odds, copy_odds, lone_gain, exclusive_gain)

namespace {

constexpr int kModelDepth = 8;
constexpr int kOldestVersion = 2;

/// Earlier versions weighed by other levels. What they say of the columns and their values is kept,
/// with their odds; the weights start from the priors.
void read_earlier_version(const Json& json, Parameters& parameters) {
  json.at("roles").get_to(parameters.roles);
  json.at("records").get_to(parameters.records);
  json.at("key_rules").get_to(parameters.key_rules);
  if (json.at("fields").size() > kMaxFields)
    throw Error(Fault::BadInput, "The model is damaged: it has too many fields");
  for (const Json& saved : json.at("fields")) {
    Field& field = parameters.fields.emplace_back();
    saved.at("name").get_to(field.name);
    saved.at("role").get_to(field.role);
    saved.at("readings").get_to(field.readings);
    saved.at("siblings").get_to(field.siblings);
    saved.at("counts").get_to(field.counts);
    saved.at("filled").get_to(field.filled);
  }
  set_priors(parameters, parameters.records);
  parameters.match_odds =
      std::clamp(json.at("match_odds").get<double>(), parameters.match_odds, parameters.copy_odds);
  for (size_t kind = 0; kind < kKinds; ++kind) {
    if (parameters.kin_odds[kind] > 0)
      parameters.kin_odds[kind] = kImaginedKin[kind] * parameters.match_odds;
  }
  for (uint32_t field = 0; field < parameters.fields.size(); ++field) {
    const KeyRule by_words = {{field, KeyPart::kEach}};
    if (parameters.fields[field].role == Role::Name &&
        std::ranges::count(parameters.key_rules, by_words) == 0)
      parameters.key_rules.push_back(by_words);
  }
}

bool are_rates(const LevelRates& rates) {
  return std::ranges::all_of(rates, [](double rate) { return rate > 0 && rate < 1; });
}

bool is_sound(const Parameters& parameters) {
  const auto exists = [&](uint32_t field) { return field < parameters.fields.size(); };
  const auto is_count = [](double number) { return number >= 0; };
  const auto is_sound_field = [&](const Field& field) {
    return traits_of(field.role).compare != nullptr &&
           std::ranges::all_of(field.siblings, exists) &&
           std::ranges::all_of(field.dependences, exists, &Dependence::parent) &&
           are_rates(field.match) && are_rates(field.chance) &&
           is_count(
               std::min({field.coincidence, field.kept_by_branches, field.changed_by_branches})) &&
           std::ranges::all_of(field.proven, is_count);
  };
  const auto is_sound_rule = [&](const KeyRule& rule) {
    return std::ranges::all_of(rule, exists, &KeyPart::field);
  };
  return parameters.fields.size() <= kMaxFields &&
         std::ranges::all_of(parameters.fields, is_sound_field) &&
         std::ranges::all_of(parameters.key_rules, is_sound_rule) &&
         std::ranges::all_of(parameters.kin_odds, is_count) &&
         (parameters.distance_rule ||
          std::min({parameters.match_odds, parameters.copy_odds, parameters.lone_gain,
                    parameters.exclusive_gain}) > 0);
}

}  // namespace

Model Model::load(std::string_view saved) {
  auto parameters = std::make_shared<Parameters>();
  try {
    const Json json = Json::parse(saved, [](int depth, Json::parse_event_t, Json&) {
      if (depth > kModelDepth)
        throw Error(Fault::BadInput, "This is no saved model: it is nested too deep");
      return true;
    });
    json.at("version").get_to(parameters->version);
    if (parameters->version < kOldestVersion || parameters->version > kModelVersion) {
      throw Error(Fault::BadInput,
                  "The model has version {}, and this program reads {} to {}; learn it again",
                  parameters->version, kOldestVersion, kModelVersion);
    }
    if (parameters->version < kModelVersion) {
      read_earlier_version(json, *parameters);
    } else {
      json.get_to(*parameters);
    }
    parameters->nicknames = Nicknames(json.at("nicknames").get<std::vector<NameGroup>>());
    if (json.contains("distance_rule"))
      parameters->distance_rule = json["distance_rule"].get<DistanceRule>();
  } catch (const Json::exception& error) {
    throw Error(Fault::BadInput, "This is no saved model: {}", error.what());
  }
  if (!is_sound(*parameters))
    throw Error(Fault::BadInput, "The model is damaged: a number in it is out of range");
  return Model(std::move(parameters));
}

std::string Model::save() const {
  Json json = *parameters_;
  json["version"] = kModelVersion;
  json["nicknames"] = parameters_->nicknames.added();
  if (const auto& rule = parameters_->distance_rule) json["distance_rule"] = *rule;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

const std::vector<ColumnRole>& Model::roles() const { return parameters_->roles; }

std::vector<std::string> Model::id_columns() const {
  std::vector<std::string> names;
  for (const auto& [column, role] : roles()) {
    if (role == Role::Id) names.push_back(column);
  }
  return names;
}

std::optional<std::string> Model::id_column() const {
  const auto names = id_columns();
  if (names.empty()) return std::nullopt;
  return names[0];
}

const std::vector<NameGroup>& Model::nicknames() const { return parameters_->nicknames.added(); }

bool Model::is_outdated() const { return parameters_->version < kModelVersion; }

bool Model::is_distance_rule() const { return parameters_->distance_rule.has_value(); }

size_t Model::learned_from() const { return parameters_->records; }

}  // namespace reconciler::match
