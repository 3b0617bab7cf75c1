#include "matching.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace reconciler::service {
namespace {

double rounded(double number) { return std::round(number * 1e4) / 1e4; }

nlohmann::ordered_json describe_weights(const match::FieldReport& field) {
  auto levels = nlohmann::ordered_json::array();
  for (const match::LevelWeight& level : field.levels) {
    levels.push_back({{"agreement", level.agreement},
                      {"weight", rounded(level.bits)},
                      {"among_matches", rounded(level.among_matches)}});
  }
  return {{"field", field.name}, {"columns", field.columns}, {"levels", std::move(levels)}};
}

}  // namespace

nlohmann::ordered_json describe_evidence(const match::Explanation& explanation) {
  auto fields = nlohmann::ordered_json::array();
  for (const match::FieldEvidence& field : explanation.fields) {
    fields.push_back({{"field", field.field},
                      {"first", field.first},
                      {"second", field.second},
                      {"agreement", field.agreement},
                      {"weight", rounded(field.weight)}});
  }
  return {{"probability", rounded(explanation.probability)},
          {"score", rounded(explanation.score)},
          {"prior", rounded(explanation.prior + explanation.relatives)},
          {"evidence", std::move(fields)}};
}

nlohmann::ordered_json describe_roles(const match::Model& model) {
  auto roles = nlohmann::ordered_json::object();
  for (const auto& [column, role] : model.roles()) roles[column] = match::name_of(role);
  return roles;
}

nlohmann::ordered_json describe_report(
    const match::Report& report, const match::Model& model, const match::Settings& settings,
    const std::string& key, const std::function<nlohmann::ordered_json(uint32_t row)>& name_of) {
  const auto describe_clusters = [&](const std::vector<match::ClusterReport>& clusters) {
    auto described = nlohmann::ordered_json::array();
    for (const match::ClusterReport& cluster : clusters) {
      described.push_back({{key, name_of(cluster.first_row)},
                           {"size", cluster.rows},
                           {"confidence", rounded(cluster.confidence)}});
    }
    return described;
  };
  auto weights = nlohmann::ordered_json::array();
  for (const match::FieldReport& field : report.fields) weights.push_back(describe_weights(field));
  return {{"threshold", settings.threshold},
          {"expected_wrong_joins", rounded(report.expected_wrong_joins)},
          {"roles", describe_roles(model)},
          {"weights", std::move(weights)},
          {"largest", describe_clusters(report.largest)},
          {"weakest", describe_clusters(report.weakest)}};
}

std::function<void()> occasional_checkpoint(JobRun& run) {
  return [&run, last = state::now()]() mutable {
    if (state::now() - last < state::kSecond / 4) return;
    run.checkpoint();
    last = state::now();
  };
}

}  // namespace reconciler::service
