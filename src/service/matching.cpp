#include "matching.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace reconciler::service {

nlohmann::ordered_json describe_evidence(const match::Explanation& explanation) {
  const auto rounded = [](double number) { return std::round(number * 1e4) / 1e4; };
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

std::function<void()> occasional_checkpoint(JobRun& run) {
  return [&run, last = state::now()]() mutable {
    if (state::now() - last < state::kSecond / 4) return;
    run.checkpoint();
    last = state::now();
  };
}

}  // namespace reconciler::service
