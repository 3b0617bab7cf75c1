#include "reconciler/service/steering.hpp"

#include "reconciler/base/error.hpp"
#include "reconciler/golden/labels.hpp"

namespace reconciler::service {

MatchSettings MatchSettings::read(const config::Section& settings) {
  const config::Section section = settings.section("match");
  const std::string labels = section.text("labels").value_or("");
  return {match::read_settings(section), labels};
}

void MatchSettings::steer(std::optional<double> threshold,
                          const std::vector<std::string>& never_differ) {
  for (const std::string& rule : never_differ)
    matcher.never_differ.push_back(match::parse_rule(rule));
  if (!threshold) return;
  if (!(*threshold >= match::kLeastThreshold && *threshold <= match::kMostThreshold)) {
    throw Error(Fault::WrongCall, "The threshold is a probability from {} to {}, not {}",
                match::kLeastThreshold, match::kMostThreshold, *threshold);
  }
  if (matcher.distance_rule) {
    throw Error(Fault::WrongCall, "A distance rule has no probabilities; set distance_threshold");
  }
  matcher.threshold = *threshold;
}

match::Matching match_labelled(const match::Records& records, const MatchSettings& settings,
                               const std::optional<match::Model>& model, match::Run& run) {
  if (!settings.labels.empty()) {
    std::vector<std::string> ids;
    for (const auto& [column, role] :
         model ? model->roles() : match::infer_roles(records, settings.matcher)) {
      if (role == match::Role::Id) ids.push_back(column);
    }
    golden::read_labels(settings.labels, golden::Names(records, ids), run);
  }
  match::Matching matching =
      model ? match::Matching{*model, match::cluster(records, *model, settings.matcher, run)}
            : match::match(records, settings.matcher, run);
  golden::refuse_contradictions(run, matching.clustering,
                                golden::Names(records, matching.model.id_columns()));
  return matching;
}

}  // namespace reconciler::service
